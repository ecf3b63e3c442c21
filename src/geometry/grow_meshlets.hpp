#pragma once

#include "geometry/meshlets.hpp"

namespace spinney {

/// Meshlets without bounds or cones, for 1 to 16,384 triangles with positions from -1 to 1. It is
/// many times faster than meshoptimizer where they share their vertices, but ignores their normals.
[[nodiscard]] Meshlets grow_meshlets(std::span<const Vec3> positions,
                                     std::span<const std::uint32_t> indices);

}  // namespace spinney
