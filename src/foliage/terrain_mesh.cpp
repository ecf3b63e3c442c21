#include "foliage/terrain_mesh.hpp"

#include <algorithm>

#include "foliage/noise.hpp"

namespace spinney {
namespace {

constexpr int pitch = cell_side + 1;

void add_vertex(const Heights& heights, glm::ivec2 at, double spacing, const GroundPoint& corner,
                GeometryData& data) {
  // Pictures start again at multiples of this, so that far from the origin floats still do for
  // them.
  constexpr double picture_period = 4096;
  const GroundPoint local = GroundPoint(at) * spacing;
  const GroundPoint place = corner + local;
  const float height = heights.at(at.x, at.y);
  const Vec3 normal = std::isnan(height) ? Vec3(0, 1, 0) : heights.normal_at(at.x, at.y, spacing);
  data.positions.emplace_back(local.x, height, local.y);
  data.normals.push_back(normal);
  data.uvs.emplace_back(glm::mod(corner, picture_period) + local);

  // Noise hides the repeats of pictures, and the contour lines between layers.
  const double fine = noise_at(1, place / (5.3 * spacing)).value;
  const double broad = noise_at(2, place / (31 * spacing)).value;
  data.second_uvs.emplace_back(height + (2 * fine + 6 * broad) * spacing,
                               std::acos(std::min(normal.y, 1.0f)) + 0.12 * fine);
  data.colors.emplace_back(DVec3(0.85 + 0.18 * fine) + broad * DVec3(0.3, 0.18, 0.1), 1);
}

void add_quad(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d,
              GeometryData& data) {
  const auto height = [&](std::uint32_t vertex) { return data.positions[vertex].y; };
  if (!std::isnan(height(a) + height(b) + height(c) + height(d))) {
    data.indices.insert(data.indices.end(), {a, c, b, b, c, d});
  }
}

/// Seen from above, the edge from `first` has the outside on its right.
void add_skirt(int first, int step, float depth, GeometryData& data) {
  for (int i = 0; i < pitch; ++i) {
    const auto top = static_cast<std::uint32_t>(first + i * step);
    const auto bottom = static_cast<std::uint32_t>(data.positions.size());
    const auto repeat = [&](auto& array) { array.push_back(array[top]); };
    data.positions.push_back(data.positions[top] - Vec3(0, depth, 0));
    repeat(data.normals);
    repeat(data.uvs);
    repeat(data.second_uvs);
    repeat(data.colors);
    if (i > 0) {
      add_quad(static_cast<std::uint32_t>(first + (i - 1) * step), top, bottom - 1, bottom, data);
    }
  }
}

}  // namespace

Geometry make_terrain_mesh(const Heights& heights, int level, Square node, double spacing,
                           const GroundPoint& corner) {
  GeometryData data;
  for (int i = 0; i < pitch * pitch; ++i) {
    add_vertex(heights,
               (glm::ivec2(node.x, node.z) * cell_side + glm::ivec2(i % pitch, i / pitch)) << level,
               spacing, corner, data);
  }
  for (std::uint32_t i = 0; i < pitch * cell_side; ++i) {
    if (i % pitch != cell_side) add_quad(i, i + 1, i + pitch, i + pitch + 1, data);
  }
  if (data.indices.empty()) return Geometry({});
  const auto depth = static_cast<float>(skirt_depth(heights.node(level, node), level, spacing));
  add_skirt(cell_side, -1, depth, data);
  add_skirt(0, pitch, depth, data);
  add_skirt(pitch * cell_side, 1, depth, data);
  add_skirt(pitch * pitch - 1, -pitch, depth, data);
  return Geometry(std::move(data));
}

}  // namespace spinney
