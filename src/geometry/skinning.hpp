#pragma once

#include <span>

#include "geometry/cooked_geometry.hpp"

namespace spinney {

/// `normals` and `tangents` may be empty.
struct SkinnedArrays {
  std::span<Vec3> positions;
  std::span<Vec3> normals;
  std::span<Vec4> tangents;
};

/// Moves each vertex, in place, by the weighted sum of its joints' matrices.
void skin(const GeometryArrays& geometry, std::span<const glm::mat4> joints,
          const SkinnedArrays& vertices);

/// Likewise for one vertex, which is at `position`.
[[nodiscard]] Vec3 skinned_position(const GeometryArrays& geometry,
                                    std::span<const glm::mat4> joints, std::uint32_t vertex,
                                    const Vec3& position);

}  // namespace spinney
