#pragma once

#include "assets/model_data.hpp"

// Says what a model holds in simpler terms, for formats and uses that lack the others. Nodes are
// only ever added, so their indices hold.

namespace spinney {

/// The node's morph weights, in every clip, become those of the heirs.
void hand_on_weight_channels(ModelData& model, std::size_t node,
                             std::span<const std::size_t> heirs);

/// Puts an instanced child for each geometry in place of the node's batch. Hidden instances go.
void split_batch(ModelData& model, std::size_t node);

/// Puts a child for each instance in place of the node's mesh, with its colour in the materials.
void split_instances(ModelData& model, std::size_t node);

/// Leaves what a picture of the first layer shows from nearby, without batches, levels of detail,
/// hidden content or light targets. Returns what was lost, in words that follow "it has no".
std::vector<std::string> make_plain(ModelData& model);

}  // namespace spinney
