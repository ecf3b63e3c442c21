#pragma once

#include "geometry/meshlets.hpp"

namespace spinney {

/// Meshlets without bounds or cones, for a few thousand triangles that mostly share their vertices.
/// It is several times faster than meshoptimizer there, and far slower on loose triangles.
[[nodiscard]] Meshlets grow_meshlets(std::span<const Vec3> positions,
                                     std::span<const std::uint32_t> indices);

}  // namespace spinney
