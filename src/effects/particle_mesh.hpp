#pragma once

#include <vector>

#include "effects/emitter.hpp"
#include "geometry/cooked_geometry.hpp"

namespace spinney::particles {

/// A geometry that is made anew for each view, piece by piece, and keeps its memory. Triangles stay
/// in the order given, and no meshlet holds two pieces, so that they can be sorted with a scene.
class ParticleMesh {
 public:
  void clear();
  /// One that is wholly clear, or is not finite, is left out.
  void add_piece(std::span<const Vertex> vertices, std::span<const glm::uvec3> triangles);
  /// Joins rows of `columns` vertices. Seen from the front, columns go right as rows go up.
  void add_grid(std::span<const Vertex> vertices, std::uint32_t columns);
  void finish();

  [[nodiscard]] std::uint32_t meshlet_count() const {
    return static_cast<std::uint32_t>(meshlets_.size());
  }
  /// After `finish`.
  [[nodiscard]] const CookedGeometry& cooked() const { return cooked_; }

 private:
  void add_triangle(const glm::uvec3& corners);
  void begin_meshlet();
  void bound_meshlets();

  CookedGeometry cooked_;
  std::vector<Vec3> positions_;
  std::vector<Vec3> normals_;
  std::vector<Vec2> uvs_;
  std::vector<Vec4> colors_;
  std::vector<std::uint32_t> indices_;
  std::vector<Meshlet> meshlets_;
  std::vector<std::uint32_t> meshlet_vertices_;
  std::vector<MeshletTriangle> meshlet_triangles_;
  std::vector<std::uint32_t> source_triangles_;
  std::vector<glm::uvec3> grid_;
};

}  // namespace spinney::particles
