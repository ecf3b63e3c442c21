#include "geometry/meshlets.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "core/affine.hpp"
#include "core/parallel.hpp"
#include "geometry/grow_meshlets.hpp"
#include "geometry/spatial_sort.hpp"

namespace spinney {
namespace {

/// Triangles clustered in one go. Chunks this small stay in cache and spread over threads, and
/// still leave only one meshlet in fifty half empty.
constexpr std::size_t chunk_triangles = 8192;

constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

/// Some triangles, with their vertices numbered from 0 as the clusterer wants them.
struct Chunk {
  std::vector<std::uint32_t> indices;
  std::vector<std::uint32_t> source_vertices;
  std::vector<Vec3> positions;
};

Chunk make_chunk(const GeometryData& data, std::span<const NumberedPoint> triangles) {
  Chunk chunk;
  chunk.indices.reserve(3 * triangles.size());
  // Open addressing, from a source vertex to its number here. It is at most three quarters full.
  std::vector<std::uint32_t> table(std::bit_ceil(4 * triangles.size()), none);
  const auto local_number = [&](std::uint32_t vertex) {
    std::size_t slot = (vertex * std::uint64_t{0x9e3779b97f4a7c15}) >> 40;
    for (;; ++slot) {
      std::uint32_t& entry = table[slot & (table.size() - 1)];
      if (entry == none) {
        entry = static_cast<std::uint32_t>(chunk.source_vertices.size());
        chunk.source_vertices.push_back(vertex);
        chunk.positions.push_back(data.positions[vertex]);
      }
      if (chunk.source_vertices[entry] == vertex) return entry;
    }
  };
  for (const NumberedPoint& triangle : triangles) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      chunk.indices.push_back(
          local_number(data.indices[corner_place(data.topology, triangle.number, corner)]));
    }
  }

  // The clusterer squares lengths, which must neither overflow nor vanish.
  const LocalBounds bounds = LocalBounds::around(box_around(data.positions, chunk.source_vertices));
  const double size =
      std::max({bounds.half_size.x, bounds.half_size.y, bounds.half_size.z, 1e-30f});
  for (Vec3& position : chunk.positions) position = (DVec3(position) - DVec3(bounds.center)) / size;
  return chunk;
}

/// Finds a chunk's triangles again by their corners, since the clusterer does not say which
/// triangle it put where. Each is found once, so duplicates keep distinct numbers.
class TriangleFinder {
 public:
  explicit TriangleFinder(const Chunk& chunk)
      : indices_(chunk.indices),
        first_at_vertex_(chunk.positions.size(), none),
        next_(chunk.indices.size() / 3) {
    for (auto triangle = static_cast<std::uint32_t>(next_.size()); triangle-- > 0;) {
      next_[triangle] = std::exchange(first_at_vertex_[corner(triangle, 0)], triangle);
    }
  }

  std::uint32_t take(std::uint32_t first, std::uint32_t second, std::uint32_t third) {
    std::uint32_t* link = &first_at_vertex_[first];
    while (corner(*link, 1) != second || corner(*link, 2) != third) link = &next_[*link];
    return std::exchange(*link, next_[*link]);
  }

 private:
  [[nodiscard]] std::uint32_t corner(std::size_t triangle, std::size_t which) const {
    return indices_[3 * triangle + which];
  }

  std::span<const std::uint32_t> indices_;
  std::vector<std::uint32_t> first_at_vertex_;
  std::vector<std::uint32_t> next_;
};

void fit_cone(Meshlet& meshlet, const GeometryData& data,
              std::span<const std::uint32_t> triangles) {
  std::array<DVec3, Meshlet::max_triangles> normals{};
  DVec3 sum(0);
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    const std::uint32_t* corners = &data.indices[3 * std::size_t{triangles[i]}];
    const DVec3 origin = data.positions[corners[0]];
    normals[i] = direction_or_zero(glm::cross(DVec3(data.positions[corners[1]]) - origin,
                                              DVec3(data.positions[corners[2]]) - origin));
    sum += normals[i];
  }
  const DVec3 axis = direction_or_zero(sum);
  double min_cosine = 1;
  for (const DVec3& normal : std::span(normals).first(triangles.size())) {
    if (normal != DVec3(0)) min_cosine = std::min(min_cosine, glm::dot(normal, axis));
  }
  // Two degrees to spare keep the rounding of the test, and of snapping, away from silhouettes.
  constexpr double spare = 0.035;
  if (min_cosine <= spare) return;
  meshlet.cone_axis = axis;
  meshlet.cone_cutoff = static_cast<float>(std::sin(std::acos(min_cosine) + spare));
}

/// The clusterer takes quadratic time round a vertex that very many triangles share, as in a fan.
bool has_hub(const Chunk& chunk) {
  constexpr int max_spokes = 1024;
  std::vector<int> spokes(chunk.positions.size());
  return std::ranges::any_of(chunk.indices,
                             [&](std::uint32_t vertex) { return ++spokes[vertex] > max_spokes; });
}

/// With the chunk's own numbers for vertices and triangles.
Meshlets cluster_with_meshoptimizer(const Chunk& chunk, bool keeps_order) {
  constexpr float cone_weight = 0.25f;  // meshoptimizer's advice where cones and spheres both cull.
  const std::size_t most = meshopt_buildMeshletsBound(chunk.indices.size(), Meshlet::max_vertices,
                                                      Meshlet::max_triangles);
  std::vector<meshopt_Meshlet> clusters(most);
  std::vector<std::uint32_t> vertices(most * Meshlet::max_vertices);
  std::vector<std::uint8_t> corners(most * Meshlet::max_triangles * 3);
  clusters.resize(
      keeps_order ? meshopt_buildMeshletsScan(clusters.data(), vertices.data(), corners.data(),
                                              chunk.indices.data(), chunk.indices.size(),
                                              chunk.positions.size(), Meshlet::max_vertices,
                                              Meshlet::max_triangles)
                  : meshopt_buildMeshlets(
                        clusters.data(), vertices.data(), corners.data(), chunk.indices.data(),
                        chunk.indices.size(), &chunk.positions[0].x, chunk.positions.size(),
                        sizeof(Vec3), Meshlet::max_vertices, Meshlet::max_triangles, cone_weight));

  Meshlets built;
  TriangleFinder finder(chunk);
  for (const meshopt_Meshlet& found : clusters) {
    Meshlet& meshlet = built.meshlets.emplace_back();
    meshlet.first_vertex = static_cast<std::uint32_t>(built.vertices.size());
    meshlet.vertex_count = found.vertex_count;
    meshlet.first_triangle = static_cast<std::uint32_t>(built.triangles.size());
    meshlet.triangle_count = found.triangle_count;
    const auto own = std::span(vertices).subspan(found.vertex_offset, found.vertex_count);
    built.vertices.insert(built.vertices.end(), own.begin(), own.end());
    for (std::size_t i = 0; i < found.triangle_count; ++i) {
      const std::uint8_t* corner = &corners[found.triangle_offset + 3 * i];
      built.triangles.push_back({corner[0], corner[1], corner[2], 0});
      built.source_triangles.push_back(finder.take(own[corner[0]], own[corner[1]], own[corner[2]]));
    }
  }
  return built;
}

Meshlets cluster(const GeometryData& data, std::span<const NumberedPoint> triangles) {
  const Chunk chunk = make_chunk(data, triangles);
  const bool keeps_order = data.topology != Topology::triangles || has_hub(chunk);
  // A closed surface has half as many vertices as triangles. On one this dense, a meshlet is too
  // flat to gain from meshoptimizer's care for its normals.
  const bool is_dense_surface =
      triangles.size() == chunk_triangles && chunk.positions.size() < chunk_triangles * 6 / 10;
  Meshlets built = is_dense_surface && !keeps_order
                       ? grow_meshlets(chunk.positions, chunk.indices)
                       : cluster_with_meshoptimizer(chunk, keeps_order);
  for (std::uint32_t& vertex : built.vertices) vertex = chunk.source_vertices[vertex];
  for (std::uint32_t& triangle : built.source_triangles) triangle = triangles[triangle].number;
  for (Meshlet& meshlet : built.meshlets) {
    const auto used = std::span(built.vertices).subspan(meshlet.first_vertex, meshlet.vertex_count);
    meshlet.bounds = bounds_around(data.positions, used, box_around(data.positions, used));
    if (data.topology != Topology::triangles) continue;
    fit_cone(
        meshlet, data,
        std::span(built.source_triangles).subspan(meshlet.first_triangle, meshlet.triangle_count));
  }
  return built;
}

void append(Meshlets& all, const Meshlets& more) {
  for (Meshlet meshlet : more.meshlets) {
    meshlet.first_vertex += static_cast<std::uint32_t>(all.vertices.size());
    meshlet.first_triangle += static_cast<std::uint32_t>(all.triangles.size());
    all.meshlets.push_back(meshlet);
  }
  const auto extend = [](auto& array, const auto& tail) {
    array.insert(array.end(), tail.begin(), tail.end());
  };
  extend(all.vertices, more.vertices);
  extend(all.triangles, more.triangles);
  extend(all.source_triangles, more.source_triangles);
}

/// The triangles at which the geometry, its draw range or a group starts or ends, in order.
std::vector<std::size_t> group_boundaries(const GeometryData& data) {
  const PrimitiveRange drawn = drawn_primitives_of(data);
  std::vector<std::size_t> boundaries = {
      0, drawn.first, drawn.end, data.indices.size() / static_cast<std::size_t>(data.topology)};
  for (const GeometryGroup& group : data.groups) {
    const PrimitiveRange range = primitives_of(group, data.topology, data.indices.size());
    boundaries.insert(boundaries.end(), {range.first, range.end});
  }
  std::ranges::sort(boundaries);
  return boundaries;
}

}  // namespace

Box box_around(std::span<const Vec3> positions, std::span<const std::uint32_t> used) {
  Vec3 low(INFINITY);
  Vec3 high(-INFINITY);
  for (const std::uint32_t vertex : used) {
    low = glm::min(low, positions[vertex]);
    high = glm::max(high, positions[vertex]);
  }
  return {low, high};
}

LocalBounds bounds_around(std::span<const Vec3> positions, std::span<const std::uint32_t> used,
                          const Box& box) {
  LocalBounds bounds = LocalBounds::around(box);
  const DVec3 center = bounds.center;
  double squared_radius = 0;
  for (const std::uint32_t vertex : used) {
    const DVec3 offset = DVec3(positions[vertex]) - center;
    squared_radius = std::max(squared_radius, glm::dot(offset, offset));
  }
  bounds.radius = static_cast<float>(std::sqrt(squared_radius));
  return bounds;
}

Meshlets build_meshlets(const GeometryData& data) {
  const std::vector<std::size_t> boundaries = group_boundaries(data);
  std::vector<NumberedPoint> triangles(boundaries.back());
  parallel_for_in_chunks(triangles.size(), 4 * chunk_triangles, [&](std::size_t i) {
    const auto third = [&](std::size_t corner) {
      return data.positions[data.indices[corner_place(data.topology, i, corner)]] / 3.0f;
    };
    triangles[i] = {third(0) + third(1) + third(2), static_cast<std::uint32_t>(i)};
  });

  std::vector<std::span<const NumberedPoint>> chunks;
  for (std::size_t i = 1; i < boundaries.size(); ++i) {
    const auto run =
        std::span(triangles).subspan(boundaries[i - 1], boundaries[i] - boundaries[i - 1]);
    // Lines and points are packed in this order, so for them it goes down to a meshlet's size.
    sort_spatially(
        run, data.topology == Topology::triangles ? chunk_triangles : Meshlet::max_vertices / 2);
    for (std::size_t first = 0; first < run.size(); first += chunk_triangles) {
      chunks.emplace_back(run.subspan(first, std::min(chunk_triangles, run.size() - first)));
    }
  }

  std::vector<Meshlets> parts(chunks.size());
  parallel_for(chunks.size(), [&](std::size_t i) { parts[i] = cluster(data, chunks[i]); });
  Meshlets all;
  std::size_t vertex_count = 0;
  for (const Meshlets& part : parts) vertex_count += part.vertices.size();
  all.vertices.reserve(vertex_count + CookedGeometry::readable_after_end);
  all.triangles.reserve(triangles.size() + CookedGeometry::readable_after_end);
  all.source_triangles.reserve(triangles.size());
  for (Meshlets& part : parts) append(all, std::exchange(part, {}));
  return all;
}

}  // namespace spinney
