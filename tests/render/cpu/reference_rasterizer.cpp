#include "render/cpu/reference_rasterizer.hpp"

#include <algorithm>

namespace spinney::test {
namespace {

std::int64_t turn(const ReferenceVertex& a, const ReferenceVertex& b, std::int64_t x,
                  std::int64_t y) {
  return (b.x - a.x) * (y - a.y) - (x - a.x) * (b.y - a.y);
}

/// For corners that run clockwise on the screen.
bool is_inside(const ReferenceVertex& from, const ReferenceVertex& to, std::int64_t x,
               std::int64_t y) {
  const bool is_left_edge = to.y < from.y;
  const bool is_top_edge = to.y == from.y && to.x > from.x;
  const std::int64_t side = turn(from, to, x, y);
  return side > 0 || (side == 0 && (is_left_edge || is_top_edge));
}

/// The definition in raster-inl.hpp, rounding included.
float depth_at(const ReferenceTriangle& triangle, std::int64_t x, std::int64_t y) {
  const auto& [a, b, c] = triangle;
  const auto real = [](std::int64_t value) { return static_cast<float>(value); };
  const float inverse_area = 1 / real(turn(a, b, c.x, c.y));
  const float per_x =
      ((b.depth - a.depth) * real(c.y - a.y) - (c.depth - a.depth) * real(b.y - a.y)) *
      inverse_area;
  const float per_y =
      ((c.depth - a.depth) * real(b.x - a.x) - (b.depth - a.depth) * real(c.x - a.x)) *
      inverse_area;
  const ReferenceVertex& farthest =
      *std::ranges::min_element(triangle, {}, &ReferenceVertex::depth);
  return std::min(farthest.depth + per_x * real(x - farthest.x) + per_y * real(y - farthest.y),
                  std::max({a.depth, b.depth, c.depth}));
}

}  // namespace

Raster<ReferenceSample> rasterize_plainly(std::span<const ReferenceTriangle> triangles, Size size,
                                          int sample_x, int sample_y, bool draws_clockwise) {
  Raster<ReferenceSample> samples{size, std::vector<ReferenceSample>(size.area())};
  for (std::size_t number = 0; number < triangles.size(); ++number) {
    auto [a, b, c] = triangles[number];
    const std::int64_t area = turn(a, b, c.x, c.y);
    if (area == 0 || (area > 0 && !draws_clockwise)) continue;
    if (area < 0) std::swap(b, c);
    const auto pixel = [](std::int64_t value, int count) {
      return static_cast<int>(std::clamp<std::int64_t>(value / 256, 0, count - 1));
    };
    const auto [left, right] =
        std::minmax({pixel(a.x, size.width), pixel(b.x, size.width), pixel(c.x, size.width)});
    const auto [top, bottom] =
        std::minmax({pixel(a.y, size.height), pixel(b.y, size.height), pixel(c.y, size.height)});
    for (int row = top; row <= bottom; ++row) {
      for (int column = left; column <= right; ++column) {
        const std::int64_t x = 256 * column + sample_x;
        const std::int64_t y = 256 * row + sample_y;
        if (!is_inside(a, b, x, y) || !is_inside(b, c, x, y) || !is_inside(c, a, x, y)) continue;
        const float depth = depth_at(triangles[number], x, y);
        ReferenceSample& sample = samples.at(column, row);
        if (sample.triangle < 0 || depth >= sample.depth) {
          sample = {static_cast<int>(number), depth};
        }
      }
    }
  }
  return samples;
}

}  // namespace spinney::test
