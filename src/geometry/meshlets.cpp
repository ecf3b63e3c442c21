#include "geometry/meshlets.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "core/parallel.hpp"
#include "core/system/huge_pages.hpp"
#include "geometry/extent.hpp"
#include "geometry/grow_meshlets.hpp"
#include "geometry/meshlet_bounds.hpp"
#include "geometry/spatial_cells.hpp"

namespace spinney {
namespace {

constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

/// Primitives that are clustered in one go. Cells stay in cache and spread over threads, and still
/// leave only one meshlet in fifty half empty.
struct Cell {
  std::span<std::uint32_t> primitives;
  std::size_t group_size;  ///< Of the run between two boundaries that it is a part of.
};

/// A cell's triangles, with their vertices numbered from 0 as the clusterer wants them.
struct Chunk {
  std::vector<std::uint32_t> indices;
  std::vector<std::uint32_t> source_vertices;
  std::vector<Vec3> positions;
};

void locate_primitives(const GeometryData& data, std::span<NumberedPoint> points) {
  const Topology topology = data.topology;
  for (NumberedPoint& point : points) {
    const auto third = [&](std::size_t corner) {
      return data.positions[data.indices[corner_place(topology, point.number, corner)]] * 0.3333f;
    };
    point.position = third(0) + third(1) + third(2);
  }
}

void renumber_vertices(const GeometryData& data, std::span<const std::uint32_t> triangles,
                       Chunk& chunk) {
  static_assert(3 * max_cell_size < UINT16_MAX);
  // Open addressing, from a source vertex to its number here. It is at most three quarters full.
  std::vector<std::uint16_t> table(std::bit_ceil(4 * triangles.size()), UINT16_MAX);
  const std::size_t mask = table.size() - 1;
  std::vector<std::uint32_t>& sources = chunk.source_vertices;
  sources.resize(3 * triangles.size());
  std::uint16_t count = 0;
  const auto local_number = [&](std::uint32_t vertex) {
    for (std::size_t slot = (vertex * std::uint64_t{0x9e3779b97f4a7c15}) >> 40;; ++slot) {
      std::uint16_t& entry = table[slot & mask];
      if (entry == UINT16_MAX) {
        sources[count] = vertex;
        entry = count++;
        return entry;
      }
      if (sources[entry] == vertex) return entry;
    }
  };
  // In two loops, so that the loads which miss the cache do not wait for the table's branches.
  chunk.indices.resize(3 * triangles.size());
  const Topology topology = data.topology;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      chunk.indices[3 * i + corner] = data.indices[corner_place(topology, triangles[i], corner)];
    }
  }
  for (std::uint32_t& index : chunk.indices) index = local_number(index);
  sources.resize(count);
}

Chunk make_chunk(const GeometryData& data, std::span<const std::uint32_t> triangles) {
  Chunk chunk;
  renumber_vertices(data, triangles, chunk);
  chunk.positions.resize(chunk.source_vertices.size());
  Extent extent;
  for (std::size_t i = 0; i < chunk.positions.size(); ++i) {
    chunk.positions[i] = data.positions[chunk.source_vertices[i]];
    extent.include(chunk.positions[i]);
  }
  // The clusterer squares lengths, which must neither overflow nor vanish.
  const LocalBounds bounds = LocalBounds::around(extent.box());
  const DVec3 center = bounds.center;
  const double scale =
      1.0 / std::max({bounds.half_size.x, bounds.half_size.y, bounds.half_size.z, 1e-30f});
  for (Vec3& position : chunk.positions) position = (DVec3(position) - center) * scale;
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

/// Whether meshlets are too flat to gain from meshoptimizer's care for their normals. That is so on
/// a dense surface, which has half as many vertices as triangles, and on a huge one despite seams.
bool is_finely_tessellated(const Cell& cell, const Chunk& chunk) {
  const double vertices_a_triangle =
      static_cast<double>(chunk.positions.size()) / static_cast<double>(cell.primitives.size());
  return (cell.group_size >= cell_size && vertices_a_triangle < 0.6) ||
         (cell.group_size >= 32 * cell_size && vertices_a_triangle < 2);
}

/// With the cell's own numbers for triangles.
Meshlets cluster_triangles_or_lines(const GeometryData& data, const Cell& cell) {
  const Chunk chunk = make_chunk(data, cell.primitives);
  const bool are_lines = data.topology == Topology::lines;
  Meshlets built = !are_lines && is_finely_tessellated(cell, chunk)
                       ? grow_meshlets(chunk.positions, chunk.indices)
                       : cluster_with_meshoptimizer(chunk, are_lines || has_hub(chunk));
  for (std::uint32_t& vertex : built.vertices) vertex = chunk.source_vertices[vertex];
  return built;
}

/// Likewise. Points share nothing, so they are packed as they come.
Meshlets pack_points(const GeometryData& data, std::span<const std::uint32_t> points) {
  const auto count = static_cast<std::uint32_t>(points.size());
  Meshlets built;
  built.vertices.resize(count);
  built.triangles.resize(count);
  built.source_triangles.resize(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto slot = static_cast<std::uint8_t>(i % Meshlet::max_vertices);
    built.vertices[i] = data.indices[points[i]];
    built.triangles[i] = {slot, slot, slot, 0};
    built.source_triangles[i] = i;
  }
  for (std::uint32_t first = 0; first < count; first += Meshlet::max_vertices) {
    Meshlet& meshlet = built.meshlets.emplace_back();
    meshlet.first_vertex = meshlet.first_triangle = first;
    meshlet.vertex_count = meshlet.triangle_count = std::min(Meshlet::max_vertices, count - first);
  }
  return built;
}

/// Puts the cell's primitives in the order of its meshlets, and writes their triangles to `all`.
/// Returns the meshlets and their vertices, whose place in `all` is not known yet.
Meshlets cluster(const GeometryData& data, const Cell& cell, Locate locate, Meshlets& all) {
  if (data.topology != Topology::triangles) {
    // Lines and points are packed in this order, so for them it goes down to a meshlet's size.
    sort_numbers_spatially(cell.primitives,
                           Meshlet::max_vertices / static_cast<std::size_t>(data.topology), locate);
  }
  Meshlets built = data.topology == Topology::points ? pack_points(data, cell.primitives)
                                                     : cluster_triangles_or_lines(data, cell);
  const std::ptrdiff_t first = cell.primitives.data() - all.source_triangles.data();
  for (Meshlet& meshlet : built.meshlets) {
    const auto triangles =
        std::span(built.triangles).subspan(meshlet.first_triangle, meshlet.triangle_count);
    fit_meshlet(meshlet, data.positions,
                std::span(built.vertices).subspan(meshlet.first_vertex, meshlet.vertex_count),
                triangles.first(data.topology == Topology::triangles ? triangles.size() : 0));
    meshlet.first_triangle += static_cast<std::uint32_t>(first);
  }
  for (std::uint32_t& triangle : built.source_triangles) triangle = cell.primitives[triangle];
  std::ranges::copy(built.source_triangles, cell.primitives.begin());
  std::ranges::copy(built.triangles, all.triangles.begin() + first);
  return {std::move(built.meshlets), std::move(built.vertices), {}, {}};
}

void join_parts(std::span<const Meshlets> parts, Meshlets& all) {
  std::size_t meshlet_count = 0;
  std::size_t vertex_count = 0;
  for (const Meshlets& part : parts) {
    meshlet_count += part.meshlets.size();
    vertex_count += part.vertices.size();
  }
  all.meshlets.reserve(meshlet_count);
  all.vertices.reserve(vertex_count + CookedGeometry::readable_after_end);
  ask_for_huge_pages(all.vertices.data(), vertex_count * sizeof(std::uint32_t));
  for (const Meshlets& part : parts) {
    for (Meshlet meshlet : part.meshlets) {
      meshlet.first_vertex += static_cast<std::uint32_t>(all.vertices.size());
      all.meshlets.push_back(meshlet);
    }
    all.vertices.insert(all.vertices.end(), part.vertices.begin(), part.vertices.end());
  }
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

Meshlets build_meshlets(const GeometryData& data) {
  const std::vector<std::size_t> boundaries = group_boundaries(data);
  Meshlets all;
  resize_large(all.source_triangles, boundaries.back());
  resize_large(all.triangles, boundaries.back() + CookedGeometry::readable_after_end);
  all.triangles.resize(boundaries.back());

  const auto locate = [&](std::span<NumberedPoint> points) { locate_primitives(data, points); };
  std::vector<Cell> cells;
  for (std::size_t i = 1; i < boundaries.size(); ++i) {
    const std::size_t first = boundaries[i - 1];
    const std::span group = std::span(all.source_triangles).subspan(first, boundaries[i] - first);
    for (const auto cell : sort_into_cells(group, static_cast<std::uint32_t>(first), locate)) {
      cells.push_back({cell, group.size()});
    }
  }

  std::vector<Meshlets> parts(cells.size());
  parallel_for(cells.size(),
               [&](std::size_t i) { parts[i] = cluster(data, cells[i], locate, all); });
  join_parts(parts, all);
  return all;
}

}  // namespace spinney
