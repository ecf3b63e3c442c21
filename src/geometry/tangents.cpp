// The tangent space that bakers assume: Mikkelsen, "Simulation of Wrinkled Surfaces Revisited",
// 2008. Corners with equal position, normal and UV, and the same UV orientation, share a tangent:
// the mean of their triangles' tangents, each projected across the normal and weighted by its angle
// there.

#include "geometry/tangents.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>

#include "core/affine.hpp"
#include "core/parallel.hpp"
#include "geometry/repair.hpp"
#include "geometry/vertex_arrays.hpp"
#include "geometry/weld.hpp"

namespace spinney {
namespace {

/// Of a triangle's UVs. It indexes pairs of sums, and gives the tangent's w.
enum Orientation : std::uint8_t { upright, flipped, unknown };

struct Face {
  DVec3 tangent{0};
  Orientation orientation = unknown;
};

Face face_tangent(const GeometryData& data, const std::vector<Vec2>& uvs, std::size_t first) {
  const std::uint32_t* corners = &data.indices[first];
  const DVec3 edge1 = DVec3(data.positions[corners[1]]) - DVec3(data.positions[corners[0]]);
  const DVec3 edge2 = DVec3(data.positions[corners[2]]) - DVec3(data.positions[corners[0]]);
  const glm::dvec2 step1 = uvs[corners[1]] - uvs[corners[0]];
  const glm::dvec2 step2 = uvs[corners[2]] - uvs[corners[0]];
  const double area = step1.x * step2.y - step2.x * step1.y;
  if (area == 0) return {};
  // v runs down the picture, so a triangle that is not mirrored has a negative area.
  return {direction_or_zero((edge1 * step2.y - edge2 * step1.y) / area),
          area < 0 ? upright : flipped};
}

/// For each vertex, a number that it shares with its duplicates.
std::vector<std::uint32_t> number_duplicates(const GeometryData& data,
                                             const std::vector<Vec2>& uvs) {
  const std::array<meshopt_Stream, 3> streams = {
      {{data.positions.data(), sizeof(Vec3), sizeof(Vec3)},
       {data.normals.data(), sizeof(Vec3), sizeof(Vec3)},
       {uvs.data(), sizeof(Vec2), sizeof(Vec2)}}};
  std::vector<std::uint32_t> welded(data.positions.size());
  meshopt_generateVertexRemapMulti(welded.data(), data.indices.data(), data.indices.size(),
                                   welded.size(), streams.data(), streams.size());
  return welded;
}

/// As `angle_between`, whose arctangent took a third of the time. The arc cosine is within 3e-8:
/// Abramowitz and Stegun, 4.4.46.
double corner_angle(const DVec3& first, const DVec3& second) {
  constexpr std::array<double, 8> series = {-0.0012624911, 0.0066700901,  -0.0170881256,
                                            0.0308918810,  -0.0501743046, 0.0889789874,
                                            -0.2145988016, 1.5707963050};
  const double lengths = std::sqrt(glm::dot(first, first) * glm::dot(second, second));
  if (lengths == 0) return 0;
  const double cosine = glm::dot(first, second) / lengths;
  const double size = std::min(std::abs(cosine), 1.0);
  double sum = 0;
  for (const double coefficient : series) sum = sum * size + coefficient;
  const double acute = sum * std::sqrt(1 - size);
  return cosine < 0 ? pi - acute : acute;
}

DVec3 weighted_tangent(const GeometryData& data, std::size_t first, std::size_t corner,
                       const DVec3& tangent) {
  const std::uint32_t* corners = &data.indices[first];
  const DVec3 normal = data.normals[corners[corner]];
  const auto across_normal = [&](const DVec3& vector) {
    return vector - normal * glm::dot(normal, vector);
  };
  const auto edge = [&](std::size_t ahead) {
    return across_normal(data.positions[corners[(corner + ahead) % 3]] -
                         data.positions[corners[corner]]);
  };
  return direction_or_zero(across_normal(tangent)) * corner_angle(edge(1), edge(2));
}

/// What a triangle adds to the tangents at its corners. Calls that pass vectors through memory
/// would take longer than its arithmetic.
[[gnu::flatten]] Orientation weigh_corners(const GeometryData& data, const std::vector<Vec2>& uvs,
                                           std::size_t first, std::array<DVec3, 3>& weighted) {
  const Face face = face_tangent(data, uvs, first);
  if (face.orientation == unknown) return unknown;
  for (std::size_t corner = 0; corner < 3; ++corner) {
    weighted[corner] = weighted_tangent(data, first, corner, face.tangent);
  }
  return face.orientation;
}

struct TangentSums {
  std::vector<Orientation> orientations;   ///< Of each triangle.
  std::vector<std::array<DVec3, 2>> sums;  ///< By a vertex's welded number, and orientation.
};

/// Threads weigh a slab of triangles, which is then summed in order, so that rounding does not
/// depend on them.
TangentSums sum_tangents(const GeometryData& data, const std::vector<Vec2>& uvs,
                         std::span<const std::uint32_t> welded) {
  constexpr std::size_t slab_size = 16384;
  constexpr std::size_t triangles_in_job = 512;
  const std::size_t triangles = data.indices.size() / 3;
  std::vector<Orientation> orientations(triangles);
  std::vector<std::array<DVec3, 2>> sums(welded.size(), {DVec3(0), DVec3(0)});
  std::vector<std::array<DVec3, 3>> weighted(std::min(triangles, slab_size));
  for (std::size_t start = 0; start < triangles; start += slab_size) {
    const std::size_t count = std::min(slab_size, triangles - start);
    parallel_for_in_chunks(count, triangles_in_job, [&](std::size_t i) {
      orientations[start + i] = weigh_corners(data, uvs, 3 * (start + i), weighted[i]);
    });
    for (std::size_t i = 0; i < count; ++i) {
      const Orientation orientation = orientations[start + i];
      if (orientation == unknown) continue;
      for (std::size_t corner = 0; corner < 3; ++corner) {
        sums[welded[data.indices[3 * (start + i) + corner]]][orientation] += weighted[i][corner];
      }
    }
  }
  return {std::move(orientations), std::move(sums)};
}

std::uint32_t duplicate_vertex(GeometryData& data, std::uint32_t vertex) {
  for_each_vertex_array(data, [&](auto& array) {
    if (!array.empty()) array.push_back(array[vertex]);
  });
  return static_cast<std::uint32_t>(data.positions.size() - 1);
}

}  // namespace

void make_tangents(GeometryData& data, const UvMapping& map) {
  check_and_repair(data);
  if (data.indices.empty()) return;
  std::vector<Vec2> uvs = map.uv_set == 0 ? data.uvs : data.second_uvs;
  for (Vec2& uv : uvs) uv = map.transform * uv;
  const std::vector<std::uint32_t> welded = number_duplicates(data, uvs);
  const auto [orientations, sums] = sum_tangents(data, uvs, welded);

  // A w of 0 marks a vertex that no corner has claimed yet.
  data.tangents.assign(welded.size(), Vec4(0));
  std::vector<std::uint32_t> twins(welded.size(), 0);
  for (std::size_t index = 0; index < data.indices.size(); ++index) {
    std::uint32_t& vertex = data.indices[index];
    const std::array<DVec3, 2>& sum = sums[welded[vertex]];
    Orientation orientation = orientations[index / 3];
    if (orientation == unknown) orientation = sum[upright] == DVec3(0) ? flipped : upright;
    const float sign = orientation == upright ? 1.0f : -1.0f;
    if (data.tangents[vertex].w == -sign) {
      if (twins[vertex] == 0) twins[vertex] = duplicate_vertex(data, vertex);
      vertex = twins[vertex];
    }
    if (data.tangents[vertex].w == sign) continue;
    data.tangents[vertex] = Vec4(direction_or_zero(sum[orientation]), sign);
  }
}

bool add_missing_tangents(UvMapping map, GeometryData& data) {
  const auto has_direction = [](const Vec4& tangent) { return glm::length(Vec3(tangent)) > 0; };
  if (data.second_uvs.empty()) map.uv_set = 0;
  if (data.topology != Topology::triangles || std::ranges::any_of(data.tangents, has_direction) ||
      (map.uv_set == 0 && data.uvs.empty())) {
    return false;
  }
  if (data.flat_shading && data.normals.empty()) {
    // One that deforms must stay flat in each pose, so the renderers take its faces' own.
    if (!data.morph_targets.empty() || !data.influences.empty()) return false;
    check_and_repair(data);
    spell_out_flat_normals(data);
  }
  make_tangents(data, map);
  return true;
}

}  // namespace spinney
