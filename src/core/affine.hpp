#pragma once

#include <cmath>
#include <numbers>
#include <optional>

#include "core/bytes.hpp"
#include "spinney/core/decompose.hpp"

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

[[nodiscard]] bool are_finite_floats(Bytes floats);
[[nodiscard]] inline bool are_finite(std::span<const float> numbers) {
  return are_finite_floats(std::as_bytes(numbers));
}

/// The unit vector, or zero if `vector` has no direction.
[[nodiscard]] inline DVec3 direction_or_zero(const DVec3& vector) {
  const double length = glm::length(vector);
  return length > 0 && std::isfinite(length) ? vector / length : DVec3(0);
}

/// The angle between two vectors, in radians; 0 if either is zero.
[[nodiscard]] double angle_between(const DVec3& first, const DVec3& second);

/// Throws unless every number is finite and the rotation is not zero.
void check_transform(const Transform& transform);

[[nodiscard]] inline DVec3 transform_point(const DAffine& matrix, const DVec3& point) {
  return matrix[0] * point.x + matrix[1] * point.y + matrix[2] * point.z + matrix[3];
}

/// The matrix must have an inverse.
[[nodiscard]] inline DVec3 inverse_transform_point(const DAffine& matrix, const DVec3& point) {
  return glm::inverse(glm::dmat3(matrix)) * (point - matrix[3]);
}

/// The inverse. For a flattened matrix, it takes each point to the nearest that comes closest.
[[nodiscard]] DAffine pseudo_inverse(const DAffine& matrix);

/// `to_matrix`, for hot loops.
[[nodiscard]] inline DAffine matrix_of(const Transform& transform) {
  const glm::dquat q(transform.rotation);
  // Dividing by the squared length does for a quaternion of any length, with no square root.
  const DVec3 twice = DVec3(q.x, q.y, q.z) * (2 / (q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w));
  const DVec3 by_x = twice * q.x;
  const DVec3 by_y = twice * q.y;
  const DVec3 by_w = twice * q.w;
  const double zz = twice.z * q.z;
  const DVec3 scale = transform.scale;
  return {DVec3(1 - (by_y.y + zz), by_x.y + by_w.z, by_x.z - by_w.y) * scale.x,
          DVec3(by_x.y - by_w.z, 1 - (by_x.x + zz), by_y.z + by_w.x) * scale.y,
          DVec3(by_x.z + by_w.y, by_y.z - by_w.x, 1 - (by_x.x + by_y.y)) * scale.z,
          transform.translation};
}

/// The matrix that applies `inner` and then `outer`.
[[nodiscard]] inline DAffine compose(const DAffine& outer, const DAffine& inner) {
  const auto turned = [&](const DVec3& v) {
    return outer[0] * v.x + outer[1] * v.y + outer[2] * v.z;
  };
  return {turned(inner[0]), turned(inner[1]), turned(inner[2]), turned(inner[3]) + outer[3]};
}

/// The inverse transpose times the determinant: it turns normals, and a flattened matrix has one
/// too.
[[nodiscard]] inline glm::dmat3 cofactors_of(const glm::dmat3& linear) {
  return {glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
          glm::cross(linear[0], linear[1])};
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

/// x, y, z and w of the unit quaternion. Zero is taken as no rotation.
[[nodiscard]] inline Vec4 unit_xyzw(const Quat& rotation) {
  const glm::dvec4 xyzw(rotation.x, rotation.y, rotation.z, rotation.w);
  return xyzw == glm::dvec4(0) ? Vec4(0, 0, 0, 1) : Vec4(glm::normalize(xyzw));
}

/// The rotation for a child of `world` that points the child's `axis` along a direction in the
/// world, or none if that cannot be done.
[[nodiscard]] Quat turn_toward(const DAffine& world, const DVec3& axis, const DVec3& direction);

/// The matrix's position and rotation, keeping the direction of its z axis, as cameras need.
[[nodiscard]] Transform without_scale(const DAffine& matrix);

}  // namespace spinney
