#include "render/cpu/raster/assembler.hpp"

#include <cstdlib>

#include "render/cpu/raster/clip.hpp"

namespace spinney::cpu {
namespace {

ScreenVertex moved(const ScreenVertex& vertex, std::int32_t x, std::int32_t y) {
  return {vertex.x + x, vertex.y + y, vertex.depth, 1};
}

/// The band from `from` to `to` that reaches (x, y) to either side.
void draw_band(const ScreenVertex& from, const ScreenVertex& to, std::int32_t x, std::int32_t y,
               Assembler::Output draw) {
  if (from.x == to.x && from.y == to.y) return;
  draw({{moved(from, -x, -y), moved(from, x, y), moved(to, x, y)}});
  draw({{moved(from, -x, -y), moved(to, x, y), moved(to, -x, -y)}});
}

}  // namespace

void Assembler::clip(const MeshletTriangle& corners, Output draw) const {
  const ViewVertices& in_view = *in_view_;
  const auto [a, b, c, padding] = corners;
  const ClippedPolygon polygon = clip_triangle(lens_, {in_view[a], in_view[b], in_view[c]},
                                               {on_screen_[a], on_screen_[b], on_screen_[c]});
  for (std::size_t i = 2; i < polygon.count; ++i) {
    const auto triangle = ScreenTriangle::from(polygon.corners[0], polygon.corners[i - 1],
                                               polygon.corners[i], facing_);
    if (triangle) draw(*triangle);
  }
}

void Assembler::stroke(const MeshletTriangle& corners, Output draw) const {
  const std::int32_t radius = program_.stroke_radius;
  const ScreenVertex& first = on_screen_[corners[0]];
  switch (program_.geometry->topology) {
    case Topology::points:
      if (first.is_inside != 0) {
        draw_band(moved(first, -radius, 0), moved(first, radius, 0), 0, radius, draw);
      }
      break;
    case Topology::lines: stroke_line(corners[0], corners[1], draw); break;
    case Topology::triangles:
      for (std::size_t i = 0; i < 3; ++i) stroke_line(corners[i], corners[(i + 1) % 3], draw);
      break;
  }
}

// Widening along the minor axis, as Vulkan's non-strict lines do, gives a line of width 1 exactly
// one pixel in each column or row.
void Assembler::stroke_line(std::size_t from, std::size_t to, Output draw) const {
  std::optional<std::array<ScreenVertex, 2>> ends = std::array{on_screen_[from], on_screen_[to]};
  if ((on_screen_[from].is_inside & on_screen_[to].is_inside) == 0) {
    ends = clip_line(lens_, {(*in_view_)[from], (*in_view_)[to]}, *ends);
  }
  if (!ends) return;
  const auto& [start, end] = *ends;
  const bool is_steep = std::abs(end.y - start.y) > std::abs(end.x - start.x);
  draw_band(start, end, is_steep ? program_.stroke_radius : 0,
            is_steep ? 0 : program_.stroke_radius, draw);
}

}  // namespace spinney::cpu
