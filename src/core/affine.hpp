#pragma once

#include <cmath>
#include <numbers>
#include <optional>

#include "spinney/core/math.hpp"

namespace spinney {

inline constexpr double pi = std::numbers::pi;
inline constexpr float pi_f = std::numbers::pi_v<float>;

template <glm::length_t Count, class Number>
[[nodiscard]] bool is_finite(const glm::vec<Count, Number>& vector) {
  bool finite = true;
  for (glm::length_t i = 0; i < Count; ++i) finite &= std::isfinite(vector[i]);
  return finite;
}

template <class Number>
[[nodiscard]] bool is_finite(const glm::mat<4, 3, Number>& matrix) {
  return is_finite(matrix[0]) && is_finite(matrix[1]) && is_finite(matrix[2]) &&
         is_finite(matrix[3]);
}

/// Throws unless every number is finite and the rotation is not zero.
void check_transform(const Transform& transform);

[[nodiscard]] inline DVec3 transform_point(const DAffine& matrix, const DVec3& point) {
  return matrix[0] * point.x + matrix[1] * point.y + matrix[2] * point.z + matrix[3];
}

/// The matrix that applies `inner` and then `outer`.
[[nodiscard]] inline DAffine compose(const DAffine& outer, const DAffine& inner) {
  const glm::dmat3 linear(outer);
  return {linear * inner[0], linear * inner[1], linear * inner[2], linear * inner[3] + outer[3]};
}

/// No less than the most that the matrix lengthens any vector, and exactly that without shear.
[[nodiscard]] double largest_stretch(const glm::dmat3& linear);

/// Whether the matrix squashes everything into a line or a point, so that no surface is left.
[[nodiscard]] bool is_collapsed(const glm::dmat3& linear);

/// Whether the matrix reverses winding. A flattened one's determinant is only rounding, and does
/// not.
[[nodiscard]] inline bool is_mirrored(const glm::dmat3& linear) {
  const DVec3 terms = linear[0] * glm::cross(linear[1], linear[2]);
  const DVec3 sizes = glm::abs(terms);
  return terms.x + terms.y + terms.z < -1e-6 * (sizes.x + sizes.y + sizes.z);
}

/// A matrix as transforms. Shear needs two: the matrix is `outer` applied after `inner`.
struct Decomposition {
  Transform outer;
  std::optional<Transform> inner;
};

/// Takes any finite matrix, also a mirrored, sheared or singular one.
[[nodiscard]] Decomposition decompose(const DAffine& matrix);

/// The matrix's position and rotation, keeping the direction of its z axis, as cameras need.
[[nodiscard]] Transform without_scale(const DAffine& matrix);

}  // namespace spinney
