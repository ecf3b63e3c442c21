#include "render/cpu/raster/points.hpp"

namespace spinney::cpu {
namespace {

/// Whether the blocks at the corners of a small rectangle, and so all of it, have something nearer.
bool is_behind_blocks(const Tile& tile, const Rect& square, float depth) {
  const auto farthest_at = [&](std::int32_t x, std::int32_t y) {
    return tile.farthest[pixel_at(x >> subpixel_bits, y >> subpixel_bits) / block_pixels];
  };
  return depth <
         std::min({farthest_at(square.left, square.top), farthest_at(square.right, square.top),
                   farthest_at(square.left, square.bottom),
                   farthest_at(square.right, square.bottom)});
}

/// Returns a bit for each block that it writes to.
std::uint64_t write_square(Tile& tile, const Rect& square, float depth, std::uint32_t id) {
  std::uint64_t blocks = 0;
  std::size_t plane = 0;
  for (const SamplePosition sample : tile.setup->samples) {
    const Rect pixels = square.pixels(sample);
    for (int y = pixels.top; y <= pixels.bottom; ++y) {
      for (int x = pixels.left; x <= pixels.right; ++x) {
        const std::size_t pixel = pixel_at(x, y);
        tile.write_sample(plane + pixel, depth, id);
        blocks |= std::uint64_t{1} << (pixel / block_pixels);
      }
    }
    plane += plane_stride;
  }
  return blocks;
}

}  // namespace

void rasterize_points(Tile& tile, std::span<const MeshletTriangle> points,
                      const ScreenVertices& vertices, std::int32_t radius, std::uint32_t first_id) {
  static_assert(2 * max_small_point_radius <= block_side * subpixels);
  for (std::uint32_t number = 0; number < points.size(); ++number) {
    const ScreenVertex& point = vertices[points[number][0]];
    // The top-left rule leaves out its right and bottom sides.
    const Rect square =
        Rect{point.x - radius, point.y - radius, point.x + radius - 1, point.y + radius - 1}.within(
            tile.rect);
    if (square.empty() || (tile.setup->culls && is_behind_blocks(tile, square, point.depth))) {
      continue;
    }
    tile.stale_blocks |= write_square(tile, square, point.depth, first_id + number);
    tile.costs.counters[rasterized_triangles] += 2;
  }
}

}  // namespace spinney::cpu
