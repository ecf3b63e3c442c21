#pragma once

#include "render/cpu/tile.hpp"

namespace spinney::cpu {

/// Half the side of the largest point for `rasterize_points`. Rows of pixels are faster past it.
inline constexpr std::int32_t max_small_point_radius = 3 * subpixels;

[[nodiscard]] inline bool has_small_points(const Program& program) {
  return program.stroke_radius != 0 && program.stroke_radius <= max_small_point_radius &&
         program.geometry->topology == Topology::points;
}

/// Writes a meshlet's opaque points to the tile, a sample at a time. Each covers the same samples,
/// at the same depth, as the two triangles that `Assembler` would make of it.
void rasterize_points(Tile& tile, std::span<const MeshletTriangle> points,
                      const ScreenVertices& vertices, std::int32_t radius, std::uint32_t first_id);

}  // namespace spinney::cpu
