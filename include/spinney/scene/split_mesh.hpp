#pragma once

#include <vector>

#include "spinney/scene/scene.hpp"

namespace spinney {

/// Replaces a mesh that wears a material list with one plain mesh for each entry that draws
/// anything, in the list's order, on the same node and with the same instances. Each gets a new
/// geometry of all the groups that name its entry. A mesh with one material is returned as it is.
std::vector<MeshId> split_by_material(Scene& scene, Assets& assets, MeshId mesh);

}  // namespace spinney
