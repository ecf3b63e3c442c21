#include "geometry/welded_geometry.hpp"

#include <utility>

#include "core/ids.hpp"
#include "geometry/vertex_arrays.hpp"
#include "geometry/weld.hpp"

namespace spinney {
namespace {

void append_meshlet_corners(const GeometryArrays& source, std::vector<std::uint32_t>& corners) {
  for (const Meshlet& meshlet : source.meshlets) {
    const std::span vertices = source.meshlet_vertices.subspan(meshlet.first_vertex);
    for (const MeshletTriangle& triangle :
         source.meshlet_triangles.subspan(meshlet.first_triangle, meshlet.triangle_count)) {
      for (std::size_t i = 0; i < 3; ++i) corners.push_back(vertices[triangle[i]]);
    }
  }
}

/// For each meshlet triangle and one more, whether a range that can be drawn starts or ends there.
std::vector<bool> range_limits_of(const GeometryArrays& source) {
  std::vector<bool> is_limit(source.meshlet_triangles.size() + 1);
  const auto mark = [&](PrimitiveRange range) {
    for (const std::size_t triangle : {range.first, range.end}) {
      is_limit[std::min(triangle, is_limit.size() - 1)] = true;
    }
  };
  mark(source.drawn_primitives);
  for (const GeometryGroup& group : source.groups) mark(source.primitives_in(group));
  return is_limit;
}

}  // namespace

// Normals that are made in each pose would turn smooth where triangles came to share a vertex.
bool WeldedGeometry::suits(const GeometryArrays& source) {
  return source.topology == Topology::triangles &&
         source.positions.size() >= source.indices.size() && !source.makes_normals;
}

std::unique_ptr<const WeldedGeometry> WeldedGeometry::of(const GeometryArrays& source) {
  if (!suits(source)) return nullptr;
  GeometryData data = without_vertices(source);
  const auto copy = [](auto from, auto& to) { to.assign(from.begin(), from.end()); };
  for_each_vertex_array(source, data, copy);
  copy(source.indices, data.indices);
  append_meshlet_corners(source, data.indices);
  weld(data);
  // The copy takes memory for as long as the source lives, so it must save a good share.
  if (4 * data.positions.size() >= 3 * source.positions.size()) return nullptr;
  return std::make_unique<const WeldedGeometry>(source, std::move(data));
}

WeldedGeometry::WeldedGeometry(const GeometryArrays& source, GeometryData welded)
    : data_(std::move(welded)),
      morph_targets_(source.morph_targets.begin(), source.morph_targets.end()) {
  pack_meshlets(source, std::span(data_.indices).subspan(source.indices.size()));
  data_.indices.resize(source.indices.size());
  data_.indices.shrink_to_fit();
  for (std::size_t i = 0; i < morph_targets_.size(); ++i) {
    morph_targets_[i].positions = data_.morph_targets[i].positions;
    morph_targets_[i].normals = data_.morph_targets[i].normals;
    morph_targets_[i].tangents = data_.morph_targets[i].tangents;
  }

  static_cast<GeometryArrays&>(cooked_) = source;
  cooked_.positions = with_readable_end(data_.positions);
  cooked_.normals = with_readable_end(data_.normals);
  cooked_.tangents = with_readable_end(data_.tangents);
  cooked_.uvs = {with_readable_end(data_.uvs), with_readable_end(data_.second_uvs)};
  cooked_.colors = with_readable_end(data_.colors);
  cooked_.indices = data_.indices;
  cooked_.is_indexed = true;
  cooked_.morph_targets = morph_targets_;
  cooked_.influences = {data_.influences, data_.more_influences};
  cooked_.meshlets = meshlets_;
  cooked_.meshlet_vertices = with_readable_end(meshlet_vertices_);
  cooked_.meshlet_triangles = with_readable_end(meshlet_triangles_);
  cooked_.version = unique_number();
}

// The source's meshlets have put neighbours together already, so each takes the next triangles.
void WeldedGeometry::pack_meshlets(const GeometryArrays& source,
                                   std::span<const std::uint32_t> corners) {
  const std::vector<bool> is_limit = range_limits_of(source);
  // For each vertex, one past its latest place in `meshlet_vertices_`.
  std::vector<std::uint32_t> ends(data_.positions.size(), 0);
  const auto is_new = [&](std::uint32_t vertex) {
    return ends[vertex] <= meshlets_.back().first_vertex;
  };
  const auto has_room_for = [&](std::span<const std::uint32_t> vertices) {
    const auto added = static_cast<std::uint32_t>(std::ranges::count_if(vertices, is_new));
    return meshlets_.back().vertex_count + added <= Meshlet::max_vertices &&
           meshlets_.back().triangle_count < Meshlet::max_triangles;
  };
  for (std::size_t number = 0; number < corners.size() / 3; ++number) {
    const std::span vertices = corners.subspan(3 * number, 3);
    if (number == 0 || is_limit[number] || !has_room_for(vertices)) {
      Meshlet& next = meshlets_.emplace_back();
      next.first_vertex = static_cast<std::uint32_t>(meshlet_vertices_.size());
      next.first_triangle = static_cast<std::uint32_t>(number);
    }
    Meshlet& meshlet = meshlets_.back();
    MeshletTriangle& triangle = meshlet_triangles_.emplace_back();
    for (std::size_t i = 0; i < 3; ++i) {
      if (is_new(vertices[i])) {
        meshlet_vertices_.push_back(vertices[i]);
        ends[vertices[i]] = meshlet.first_vertex + ++meshlet.vertex_count;
      }
      triangle[i] = static_cast<std::uint8_t>(ends[vertices[i]] - 1 - meshlet.first_vertex);
    }
    ++meshlet.triangle_count;
  }
}

MeshletRange WeldedGeometry::meshlets_for(const GeometryArrays& source, MeshletRange range) const {
  if (range.count == 0) return {};
  const Meshlet& last = source.meshlets[range.first + range.count - 1];
  return cooked_.meshlets_of({source.meshlets[range.first].first_triangle,
                              std::size_t{last.first_triangle} + last.triangle_count});
}

}  // namespace spinney
