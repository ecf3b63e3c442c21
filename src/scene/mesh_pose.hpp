#pragma once

#include "core/affine.hpp"
#include "scene/mesh_parts.hpp"

namespace spinney {

/// Where each point of a mesh is at one moment. It only borrows its arrays.
struct MeshPose {
  const CookedGeometry* geometry = nullptr;
  DAffine matrix{1};  ///< As in `MeshPart`.
  Pose pose{};
  std::span<const Affine> instances{};
  std::span<const float> instance_weights{};

  [[nodiscard]] static MeshPose of(const MeshPart& part) {
    if (part.block == nullptr) return {part.geometry, part.matrix, part.pose};
    return {part.geometry, part.matrix, part.pose, part.block->matrices, part.block->weights};
  }

  /// From the posed geometry to the world.
  [[nodiscard]] DAffine matrix_of(std::uint32_t instance) const {
    return instances.empty() ? matrix : compose(matrix, DAffine(instances[instance]));
  }

  [[nodiscard]] Pose pose_of(std::uint32_t instance) const {
    if (instance_weights.empty()) return pose;
    const std::size_t count = geometry->morph_targets.size();
    return {instance_weights.subspan(instance * count, count), pose.joints};
  }
};

}  // namespace spinney
