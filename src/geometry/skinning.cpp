// Linear blend skinning, with a matrix's column in each vector. Four floats are what every
// processor has, so the compiler's own vector type does, with no dispatch.

#include "geometry/skinning.hpp"

#include <cstring>

#include "core/parallel.hpp"

namespace spinney {
namespace {

using Column = float __attribute__((vector_size(16)));

struct Matrix {
  Column x;
  Column y;
  Column z;
  Column origin;
};

Column load(const Vec4& vector) {
  Column column;
  std::memcpy(&column, &vector, sizeof column);
  return column;
}

Vec3 to_vector(Column column) { return {column[0], column[1], column[2]}; }

Column cross(Column a, Column b) {
  const auto rolled = [](Column c) { return __builtin_shufflevector(c, c, 1, 2, 0, 3); };
  return rolled(a * rolled(b) - rolled(a) * b);
}

void add_joints(const Influences& influences, std::span<const glm::mat4> joints, Matrix& sum) {
  for (std::size_t i = 0; i < influences.joints.size(); ++i) {
    const glm::mat4& joint = joints[influences.joints[i]];
    const float weight = influences.weights[i];
    sum.x += load(joint[0]) * weight;
    sum.y += load(joint[1]) * weight;
    sum.z += load(joint[2]) * weight;
    sum.origin += load(joint[3]) * weight;
  }
}

Column turned(const Matrix& matrix, const Vec3& vector) {
  return matrix.x * vector.x + matrix.y * vector.y + matrix.z * vector.z;
}

/// By the cofactors, so that it stays square to a surface that a joint stretches.
Vec3 turned_normal(const Matrix& matrix, const Vec3& normal) {
  const Vec3 result =
      to_vector(cross(matrix.y, matrix.z) * normal.x + cross(matrix.z, matrix.x) * normal.y +
                cross(matrix.x, matrix.y) * normal.z);
  return result / (glm::length(result) + 1e-30f);
}

[[gnu::always_inline]] inline Matrix matrix_at(const GeometryArrays& geometry,
                                               std::span<const glm::mat4> joints, std::size_t i) {
  Matrix matrix{};
  add_joints(geometry.influences[0][i], joints, matrix);
  if (!geometry.influences[1].empty()) add_joints(geometry.influences[1][i], joints, matrix);
  return matrix;
}

void skin_vertex(const GeometryArrays& geometry, std::span<const glm::mat4> joints,
                 const SkinnedArrays& vertices, std::size_t i) {
  const Matrix matrix = matrix_at(geometry, joints, i);
  vertices.positions[i] = to_vector(turned(matrix, vertices.positions[i]) + matrix.origin);
  if (!vertices.normals.empty()) vertices.normals[i] = turned_normal(matrix, vertices.normals[i]);
  if (!vertices.tangents.empty()) {
    Vec4& tangent = vertices.tangents[i];
    tangent = Vec4(to_vector(turned(matrix, Vec3(tangent))), tangent.w);
  }
}

}  // namespace

Vec3 skinned_position(const GeometryArrays& geometry, std::span<const glm::mat4> joints,
                      std::uint32_t vertex, const Vec3& position) {
  const Matrix matrix = matrix_at(geometry, joints, vertex);
  return to_vector(turned(matrix, position) + matrix.origin);
}

void skin(const GeometryArrays& geometry, std::span<const glm::mat4> joints,
          const SkinnedArrays& vertices) {
  constexpr std::size_t chunk = 8192;  // About 100 microseconds.
  parallel_for_in_chunks(vertices.positions.size(), chunk,
                         [&](std::size_t i) { skin_vertex(geometry, joints, vertices, i); });
}

}  // namespace spinney
