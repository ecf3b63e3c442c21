#pragma once

#include <vector>

#include "spinney/scene/scene.hpp"

namespace spinney {

/// Replaces a mesh that wears a material list with one plain mesh for each entry that draws
/// anything, in the list's order, on the same node and with the same instances. Each gets a new
/// geometry of all the groups that name its entry. A mesh with one material is returned as it is.
std::vector<MeshId> split_by_material(Scene& scene, Assets& assets, MeshId mesh);

/// Replaces an instanced mesh with one plain mesh for each instance, in order, each on a new node
/// under the mesh's own; a sheared instance takes two nodes. Colours become copies of the material,
/// and weights move along. Throws for a mesh that is not instanced, or is skinned.
std::vector<MeshId> split_instances(Scene& scene, Assets& assets, MeshId mesh);

}  // namespace spinney
