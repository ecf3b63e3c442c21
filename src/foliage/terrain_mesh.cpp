#include "foliage/terrain_mesh.hpp"

#include <algorithm>

#include "foliage/noise.hpp"

namespace spinney {
namespace {

constexpr int pitch = cell_side + 1;

void add_vertex(const TerrainPatch& patch, glm::ivec2 at, GeometryData& data) {
  const auto& [heights, level, node, spacing, corner, raggedness] = patch;
  const GroundPoint local = GroundPoint(at) * spacing;
  const GroundPoint place = corner + local;
  const float height = heights.at(at.x, at.y);
  const Vec3 normal = std::isnan(height) ? Vec3(0, 1, 0) : heights.normal_at(at.x, at.y, spacing);
  data.positions.emplace_back(local.x, height, local.y);
  data.normals.push_back(normal);
  data.uvs.emplace_back(uv_origin_of(patch) + local);

  // Noise hides the repeats of pictures, and the contour lines between layers.
  const double fine = noise_at(1, place / (5.3 * spacing)).value;
  const double broad = noise_at(2, place / (31 * spacing)).value;
  data.second_uvs.emplace_back(height + (0.12 * fine + 0.38 * broad) * raggedness,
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

glm::ivec2 vertex_of(const TerrainPatch& patch, int number) {
  return (glm::ivec2(patch.node.x, patch.node.z) * cell_side +
          glm::ivec2(number % pitch, number / pitch))
         << patch.level;
}

/// How far an edge can lie above the same edge at any level whose vertices include its ends. With
/// no ground beyond it, it is 0.
float gap_under(const TerrainPatch& patch, glm::ivec2 from, glm::ivec2 to) {
  const int length = cell_side << patch.level;
  const glm::ivec2 way = (to - from) / length;
  const auto height = [&](int along, int outward = 0) {
    return patch.heights.at(from.x + along * way.x - outward * way.y,
                            from.y + along * way.y + outward * way.x);
  };
  const auto height_at_level = [&](int along, int step) {
    const int start = along / step * step;
    return glm::mix(height(start), height(start + step),
                    static_cast<float>(along - start) / static_cast<float>(step));
  };
  // Rounding alone leaves pinholes where a fine edge meets a coarse one.
  const auto least = static_cast<float>(patch.spacing * (1 << patch.level) / 16);
  float gap = 0;
  for (int along = 0; along < length; ++along) {
    if (std::isnan(height(along, 1))) continue;
    for (int step = 1; step <= length; step *= 2) {
      gap = std::fmax(
          gap, least + height_at_level(along, 1 << patch.level) - height_at_level(along, step));
    }
  }
  return gap;
}

/// Seen from above, the edge from `first` has the outside on its right.
void add_skirt(const TerrainPatch& patch, int first, int step, GeometryData& data) {
  const float depth =
      gap_under(patch, vertex_of(patch, first), vertex_of(patch, first + cell_side * step));
  if (depth == 0) return;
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

Geometry make_terrain_mesh(const TerrainPatch& patch) {
  GeometryData data;
  for (int i = 0; i < pitch * pitch; ++i) add_vertex(patch, vertex_of(patch, i), data);
  for (std::uint32_t i = 0; i < pitch * cell_side; ++i) {
    if (i % pitch != cell_side) add_quad(i, i + 1, i + pitch, i + pitch + 1, data);
  }
  if (data.indices.empty()) return Geometry({});
  add_skirt(patch, cell_side, -1, data);
  add_skirt(patch, 0, pitch, data);
  add_skirt(patch, pitch * cell_side, 1, data);
  add_skirt(patch, pitch * pitch - 1, -pitch, data);
  return Geometry(std::move(data));
}

}  // namespace spinney
