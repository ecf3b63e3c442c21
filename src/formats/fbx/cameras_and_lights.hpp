#pragma once

#include "assets/model_data.hpp"
#include "formats/fbx/objects.hpp"

namespace spinney::fbx {

/// A model, and the node that has its whole transform.
using NodesOfModels = std::map<const Object*, std::size_t>;

/// Adds a node for each, in the order of the models' nodes. One that is faulty gets a warning.
void add_cameras_and_lights(const Objects& objects, const NodesOfModels& nodes, ModelData& model);

}  // namespace spinney::fbx
