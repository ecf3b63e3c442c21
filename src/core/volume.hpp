#pragma once

#include "core/affine.hpp"

namespace spinney {

/// A box that a matrix has turned, stretched or sheared.
struct Volume {
  DVec3 center{0};
  glm::dmat3 half_axes{0};

  [[nodiscard]] static Volume of(const DAffine& matrix, const DVec3& center,
                                 const DVec3& half_size) {
    return {transform_point(matrix, center),
            {matrix[0] * half_size.x, matrix[1] * half_size.y, matrix[2] * half_size.z}};
  }
  [[nodiscard]] static Volume of(const Box& box) {
    return of(DAffine(1), box.center(), box.size() / 2.0);
  }

  /// How far dot(direction, point) can stray from its value at the centre.
  [[nodiscard]] double extent(const DVec3& direction) const {
    const DVec3 parts = glm::abs(direction * half_axes);
    return parts.x + parts.y + parts.z;
  }

  [[nodiscard]] Volume turned(const glm::dmat3& matrix) const {
    return {matrix * center, matrix * half_axes};
  }

  [[nodiscard]] Box box() const {
    const DVec3 half = glm::abs(half_axes[0]) + glm::abs(half_axes[1]) + glm::abs(half_axes[2]);
    return {center - half, center + half};
  }
};

[[nodiscard]] inline Box joined(const Box& a, const Box& b) {
  return {glm::min(a.min, b.min), glm::max(a.max, b.max)};
}

[[nodiscard]] inline Box overlap(const Box& a, const Box& b) {
  const Box box = {glm::max(a.min, b.min), glm::min(a.max, b.max)};
  return glm::all(glm::lessThanEqual(box.min, box.max)) ? box : Box();
}

}  // namespace spinney
