#include "geometry/meshlet_bounds.hpp"

#include <vector>

#include "core/affine.hpp"
#include "core/parallel.hpp"
#include "geometry/extent.hpp"

namespace spinney {
namespace {

Extent extent_of(std::span<const Vec3> positions, std::span<const std::uint32_t> used) {
  Extent extent;
  for (const std::uint32_t vertex : used) extent.include(positions[vertex]);
  return extent;
}

float radius_about(const DVec3& center, std::span<const Vec3> positions,
                   std::span<const std::uint32_t> used) {
  double squared_radius = 0;
  for (const std::uint32_t vertex : used) {
    const DVec3 offset = DVec3(positions[vertex]) - center;
    squared_radius = std::max(squared_radius, glm::dot(offset, offset));
  }
  return static_cast<float>(std::sqrt(squared_radius));
}

/// In doubles, where a sliver keeps its normal and no product of floats overflows or vanishes.
void fit_cone(Meshlet& meshlet, std::span<const DVec3> corners,
              std::span<const MeshletTriangle> triangles) {
  std::array<DVec3, Meshlet::max_triangles> normals;
  std::size_t count = 0;
  for (const auto& [a, b, c, padding] : triangles) {
    const DVec3 area = glm::cross(corners[b] - corners[a], corners[c] - corners[a]);
    if (glm::dot(area, area) > 0) normals[count++] = area;
  }
  DVec3 sum(0);
  for (DVec3& normal : std::span(normals).first(count)) {
    normal *= 1 / glm::length(normal);
    sum += normal;
  }
  const DVec3 axis = direction_or_zero(sum);
  double min_cosine = 1;
  for (const DVec3& normal : std::span(normals).first(count)) {
    min_cosine = std::min(min_cosine, glm::dot(normal, axis));
  }
  // Two degrees to spare keep the rounding of the test, and of snapping, away from silhouettes.
  constexpr double spare = 0.035;
  if (min_cosine <= spare) return;
  meshlet.cone_axis = axis;
  meshlet.cone_cutoff = static_cast<float>(std::sin(std::acos(min_cosine) + spare));
}

}  // namespace

void fit_meshlet(Meshlet& meshlet, std::span<const Vec3> positions,
                 std::span<const std::uint32_t> vertices,
                 std::span<const MeshletTriangle> triangles) {
  meshlet.bounds = LocalBounds::around(extent_of(positions, vertices).box());
  meshlet.bounds.radius = radius_about(meshlet.bounds.center, positions, vertices);
  if (triangles.empty()) return;
  std::array<DVec3, Meshlet::max_vertices> corners;
  for (std::size_t i = 0; i < vertices.size(); ++i) corners[i] = positions[vertices[i]];
  fit_cone(meshlet, std::span(corners).first(vertices.size()), triangles);
}

void fit_geometry(GeometryArrays& geometry) {
  constexpr std::size_t run = 65536;
  const std::span used = geometry.meshlet_vertices;
  std::vector<Extent> extents(used.size() / run + 1);
  parallel_for_runs(used.size(), run, [&](std::size_t first, std::size_t end) {
    extents[first / run] = extent_of(geometry.positions, used.subspan(first, end - first));
  });
  Extent whole;
  for (const Extent& extent : extents) whole.include(extent);
  geometry.box = whole.box();
  geometry.bounds = LocalBounds::around(geometry.box);

  std::vector<float> radii(extents.size());
  parallel_for_runs(used.size(), run, [&](std::size_t first, std::size_t end) {
    radii[first / run] =
        radius_about(geometry.bounds.center, geometry.positions, used.subspan(first, end - first));
  });
  geometry.bounds.radius = std::ranges::max(radii);
}

}  // namespace spinney
