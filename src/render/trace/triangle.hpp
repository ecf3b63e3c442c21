#pragma once

#include <array>
#include <span>

#include "render/shading/material_model.hpp"

namespace spinney::trace {

/// As `glm::abs`, which branches on each sign.
[[nodiscard]] inline Vec3 magnitudes(const Vec3& vector) {
  return {std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)};
}

/// Whether any channel is above 0, in one comparison. None may be negative.
[[nodiscard]] inline bool has_any(const Vec3& color) { return color.x + color.y + color.z > 0; }

/// Zero stays zero.
[[nodiscard, gnu::always_inline]] inline Vec3 normalized(const Vec3& vector) {
  const float squared = glm::dot(vector, vector);
  if (squared > 1e-30f && squared < 1e30f) [[likely]] {
    return vector * (1 / std::sqrt(squared));
  }
  return glsl::unit(vector);
}

/// In the world's space.
struct Triangle {
  Triangle() = default;
  Triangle(const Affine& matrix, std::span<const Vec3> positions, const glm::uvec3& vertices) {
    const glm::mat3 linear(matrix);
    const Vec3& own = positions[vertices.x];
    first = linear * own + matrix[3];
    edges = {linear * (positions[vertices.y] - own), linear * (positions[vertices.z] - own)};
    handedness = glm::determinant(linear) < 0 ? -1 : 1;
    const Vec3 across = glm::cross(edges[0], edges[1]);
    normal = normalized(across);
    area = glm::dot(normal, across) / 2;
    normal *= handedness;
    rounding = glm::dot(magnitudes(normal), magnitudes(first) + magnitudes(matrix[3]) +
                                                magnitudes(edges[0]) + magnitudes(edges[1]));
  }

  Vec3 first;
  std::array<Vec3, 2> edges;
  Vec3 normal;  ///< Of its front.
  float area;
  float handedness;  ///< -1 if the matrix mirrors.
  float rounding;    ///< The size of the numbers that its plane was worked out from.
  /// Whether its corners are known to have its own normal.
  bool is_flat = false;
};

}  // namespace spinney::trace
