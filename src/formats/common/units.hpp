#pragma once

#include "assets/model_data.hpp"
#include "spinney/formats/load_model.hpp"

namespace spinney {

/// Obeys the options' `up`, `unit` and `overrule`. With `has_space_node`, the model's first node is
/// above all others, and takes the axes and the unit that its file states to ours.
void apply_units(const LoadOptions& options, bool has_space_node, ModelData& model);

}  // namespace spinney
