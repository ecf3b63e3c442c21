#include "effects/particle_mesh.hpp"

#include <algorithm>

#include "core/affine.hpp"
#include "core/ids.hpp"
#include "core/volume.hpp"
#include "effects/axes.hpp"

namespace spinney::particles {
namespace {

/// Far enough from the largest float that lengths and areas can be taken.
bool is_drawable(const Vertex& vertex) {
  constexpr float farthest = 1e9f;
  return glm::all(glm::lessThan(glm::abs(vertex.position), Vec3(farthest))) &&
         glm::all(glm::lessThan(glm::abs(vertex.uv), Vec2(farthest))) && is_finite(vertex.color);
}

template <class Value>
std::span<const Value> padded(std::vector<Value>& values) {
  const std::size_t count = values.size();
  values.resize(count + GeometryArrays::readable_after_end, Value{0});
  return std::span(values).first(count);
}

}  // namespace

void ParticleMesh::clear() {
  positions_.clear();
  normals_.clear();
  uvs_.clear();
  colors_.clear();
  indices_.clear();
  meshlets_.clear();
  meshlet_vertices_.clear();
  meshlet_triangles_.clear();
  source_triangles_.clear();
}

void ParticleMesh::add_piece(std::span<const Vertex> vertices,
                             std::span<const glm::uvec3> triangles) {
  const auto is_clear = [](const Vertex& vertex) { return vertex.color.a <= 0; };
  if (triangles.empty() || std::ranges::all_of(vertices, is_clear) ||
      !std::ranges::all_of(vertices, is_drawable)) {
    return;
  }
  const auto first = static_cast<std::uint32_t>(positions_.size());
  for (const Vertex& vertex : vertices) {
    positions_.push_back(vertex.position);
    normals_.push_back(vertex.normal);
    uvs_.push_back(vertex.uv);
    colors_.push_back(vertex.color);
  }
  begin_meshlet();
  for (const glm::uvec3& corners : triangles) {
    add_triangle(corners + first);
    const Vec3& start = vertices[corners.x].position;
    const Vec3 normal =
        glm::cross(vertices[corners.y].position - start, vertices[corners.z].position - start);
    for (const std::uint32_t corner : {corners.x, corners.y, corners.z}) {
      if (vertices[corner].normal == Vec3(0)) normals_[first + corner] += normal;
    }
  }
  for (Vec3& normal : std::span(normals_).subspan(first)) normal = unit_or(normal, {0, 0, 1});
}

void ParticleMesh::add_grid(std::span<const Vertex> vertices, std::uint32_t columns) {
  grid_.clear();
  for (std::uint32_t corner = 0; corner + columns < vertices.size(); ++corner) {
    if (corner % columns == columns - 1) continue;
    grid_.emplace_back(corner, corner + 1, corner + columns);
    grid_.emplace_back(corner + columns, corner + 1, corner + columns + 1);
  }
  add_piece(vertices, grid_);
}

void ParticleMesh::begin_meshlet() {
  meshlets_.push_back({.bounds = {},
                       .first_vertex = static_cast<std::uint32_t>(meshlet_vertices_.size()),
                       .first_triangle = static_cast<std::uint32_t>(meshlet_triangles_.size())});
}

void ParticleMesh::add_triangle(const glm::uvec3& corners) {
  if (meshlets_.back().vertex_count + 3 > Meshlet::max_vertices ||
      meshlets_.back().triangle_count == Meshlet::max_triangles) {
    begin_meshlet();
  }
  Meshlet& meshlet = meshlets_.back();
  const auto own_number = [&](std::uint32_t vertex) {
    const std::span own = std::span(meshlet_vertices_).subspan(meshlet.first_vertex);
    const auto number = static_cast<std::uint8_t>(std::ranges::find(own, vertex) - own.begin());
    if (number == meshlet.vertex_count) {
      meshlet_vertices_.push_back(vertex);
      ++meshlet.vertex_count;
    }
    indices_.push_back(vertex);
    return number;
  };
  source_triangles_.push_back(static_cast<std::uint32_t>(meshlet_triangles_.size()));
  meshlet_triangles_.push_back(
      {own_number(corners.x), own_number(corners.y), own_number(corners.z), 0});
  ++meshlet.triangle_count;
}

void ParticleMesh::bound_meshlets() {
  cooked_.box = {};
  for (Meshlet& meshlet : meshlets_) {
    Box box;
    for (const std::uint32_t vertex :
         std::span(meshlet_vertices_).subspan(meshlet.first_vertex, meshlet.vertex_count)) {
      box.include(positions_[vertex]);
    }
    meshlet.bounds = LocalBounds::around(box);
    cooked_.box = joined(cooked_.box, box);
  }
  cooked_.bounds = meshlets_.empty() ? LocalBounds() : LocalBounds::around(cooked_.box);
}

void ParticleMesh::finish() {
  bound_meshlets();
  cooked_.positions = padded(positions_);
  cooked_.normals = padded(normals_);
  cooked_.uvs[0] = padded(uvs_);
  cooked_.colors = padded(colors_);
  cooked_.indices = indices_;
  cooked_.is_indexed = true;
  cooked_.drawn_primitives = {0, source_triangles_.size()};
  cooked_.meshlets = meshlets_;
  cooked_.meshlet_vertices = padded(meshlet_vertices_);
  cooked_.meshlet_triangles = padded(meshlet_triangles_);
  cooked_.source_triangles = source_triangles_;
  cooked_.version = unique_number();
}

}  // namespace spinney::particles
