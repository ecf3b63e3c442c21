#pragma once

#include <vector>

#include "spinney/core/math.hpp"
#include "spinney/scene/entity.hpp"

namespace spinney {

/// Binds the meshes of a node to joints, which are ordinary entities. The joints alone then place
/// those meshes whose geometries have influences: the node's own transform is left out.
struct Skeletal {
  std::vector<Entity> joints{};
  /// For each joint, from the geometry's space to the joint's. Without any, each is the identity.
  std::vector<Affine> inverse_binds{};
};

}  // namespace spinney
