#pragma once

#include <cmath>

#include "spinney/core/math.hpp"

// For particles' matrices, which often have no size along some axis.

namespace spinney::particles {

[[nodiscard]] inline Vec3 unit_or(const Vec3& vector, const Vec3& otherwise) {
  const float length = glm::length(vector);
  return std::isnormal(length) ? vector / length : otherwise;
}

[[nodiscard]] inline Vec3 scale_of(const Affine& matrix) {
  return {glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])};
}

/// An axis of no length is found from the other two.
[[nodiscard]] inline glm::mat3 axes_of(const Affine& matrix) {
  glm::mat3 axes(1);
  for (int i = 0; i < 3; ++i) {
    const Vec3 across = glm::cross(matrix[(i + 1) % 3], matrix[(i + 2) % 3]);
    axes[i] = unit_or(matrix[i], unit_or(across, axes[i]));
  }
  return axes;
}

/// About z, then x, then y.
[[nodiscard]] inline glm::mat3 turn_by(const Vec3& degrees) {
  if (degrees == Vec3(0)) return glm::mat3(1);
  const Vec3 c = glm::cos(glm::radians(degrees));
  const Vec3 s = glm::sin(glm::radians(degrees));
  const Vec3 x(c.y, 0, -s.y);
  const Vec3 y(s.y * s.x, c.x, c.y * s.x);
  return {x * c.z + y * s.z, y * c.z - x * s.z, Vec3(s.y * c.x, -s.x, c.y * c.x)};
}

[[nodiscard]] inline Affine matrix_from(const Vec3& place, const glm::mat3& axes,
                                        const Vec3& scale = Vec3(1)) {
  return {axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z, place};
}

/// Axes keep their lengths, so that a fast spin does not shrink things between frames.
[[nodiscard]] inline Affine between(const Affine& from, const Affine& to, float share) {
  if (share >= 1) return to;
  const Affine mixed = from + (to - from) * share;
  return matrix_from(mixed[3], axes_of(mixed), glm::mix(scale_of(from), scale_of(to), share));
}

}  // namespace spinney::particles
