#include "core/affine.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/fail.hpp"

namespace spinney {
namespace {

DVec3 any_perpendicular(const DVec3& unit) {
  return glm::normalize(glm::cross(unit, std::abs(unit.x) < 0.6 ? DVec3(1, 0, 0) : DVec3(0, 1, 0)));
}

/// A rotation whose axis `first` follows that column exactly, and whose axis `second` follows its
/// column as nearly as it then can. Missing directions are made up.
glm::dmat3 rotation_along(const glm::dmat3& columns, int first, int second) {
  glm::dmat3 axes(1);
  if (glm::length(columns[first]) > 0) axes[first] = glm::normalize(columns[first]);
  const DVec3 across = columns[second] - axes[first] * glm::dot(axes[first], columns[second]);
  const bool has_direction = glm::length(across) > 1e-9 * glm::length(columns[second]);
  axes[second] = has_direction ? glm::normalize(across) : any_perpendicular(axes[first]);
  const int third = 3 - first - second;
  axes[third] = glm::cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
  return axes;
}

/// Expects perpendicular columns.
Transform rotation_and_scale(const glm::dmat3& linear) {
  std::array<int, 3> longest = {0, 1, 2};
  std::ranges::sort(longest, {}, [&](int i) { return std::pair(-glm::length(linear[i]), i); });
  if (glm::length(linear[longest[0]]) == 0) return {.scale = Vec3(0)};
  const glm::dmat3 axes = rotation_along(linear, longest[0], longest[1]);
  return {.rotation = Quat(glm::quat_cast(axes)),
          .scale = DVec3(glm::dot(axes[0], linear[0]), glm::dot(axes[1], linear[1]),
                         glm::dot(axes[2], linear[2]))};
}

/// Turns pairs of columns until their cosines are within `tolerance` of zero (Hestenes's one-sided
/// Jacobi method), and returns the rotation that `linear` was multiplied by.
glm::dmat3 make_columns_perpendicular(glm::dmat3& linear, double tolerance) {
  constexpr int max_sweeps = 12;  // Convergence is quadratic; five usually do.
  glm::dmat3 turned(1);
  for (int step = 0; step < 3 * max_sweeps; ++step) {
    const int i = step % 3;
    const int j = (step + 1) % 3;
    const double first = glm::dot(linear[i], linear[i]);
    const double second = glm::dot(linear[j], linear[j]);
    const double shared = glm::dot(linear[i], linear[j]);
    if (std::abs(shared) <= tolerance * std::sqrt(first * second)) continue;
    // Of a singular matrix, one column shrinks to rounding noise, whose direction means nothing.
    if (std::min(first, second) <= 1e-28 * std::max(first, second)) continue;
    const double angle = std::atan(2 * shared / (first - second)) / 2;
    glm::dmat3 turn(1);
    turn[i][i] = turn[j][j] = std::cos(angle);
    turn[i][j] = std::sin(angle);
    turn[j][i] = -std::sin(angle);
    linear *= turn;
    turned *= turn;
  }
  return turned;
}

}  // namespace

bool are_finite_floats(Bytes floats) {
  // On the bits, and without a branch, so that it runs at the speed of memory.
  constexpr std::uint32_t exponent = 0x7f800000;
  std::uint32_t has_full_exponent = 0;
  for (std::size_t at = 0; at < floats.size(); at += sizeof(float)) {
    has_full_exponent |= (read_unaligned<std::uint32_t>(floats.data() + at) & exponent) == exponent;
  }
  return has_full_exponent == 0;
}

Quat turn_toward(const DAffine& world, const DVec3& axis, const DVec3& direction) {
  const DVec3 local = glm::normalize(glm::inverse(glm::dmat3(world)) * direction);
  return is_finite(local) ? Quat(glm::dquat(axis, local)) : Quat(1, 0, 0, 0);
}

double angle_between(const DVec3& first, const DVec3& second) {
  if (first == DVec3(0) || second == DVec3(0)) return 0;
  return std::atan2(glm::length(glm::cross(first, second)), glm::dot(first, second));
}

void check_transform(const Transform& transform) {
  const Quat& q = transform.rotation;
  const Vec4 rotation(q.x, q.y, q.z, q.w);
  if (!is_finite(transform.translation)) fail("the translation is not finite");
  if (!is_finite(rotation) || rotation == Vec4(0)) fail("the rotation is zero or not finite");
  if (!is_finite(transform.scale)) fail("the scale is not finite");
}

DAffine to_matrix(const Transform& transform) { return matrix_of(transform); }

Quat rotation_about(const Vec3& axis, Angle angle) {
  if (!is_finite(axis) || axis == Vec3(0)) fail("rotation_about: the axis is zero or not finite");
  return Quat(glm::angleAxis(angle.in_radians(), glm::normalize(DVec3(axis))));
}

Transform look_at(const DVec3& eye, const DVec3& target) {
  if (!is_finite(eye - target)) fail("look_at: the eye or the target is not finite");
  if (glm::length(eye - target) == 0) fail("look_at: the eye and the target are the same point");
  const DVec3 back = glm::normalize(eye - target);
  const bool is_vertical = std::hypot(back.x, back.z) < 1e-9;
  const DVec3 up = is_vertical ? DVec3(0, 0, -back.y) : DVec3(0, 1, 0);
  return without_scale({DVec3(0), up, back, eye});
}

DVec3 direction_at(Angle azimuth, Angle elevation) {
  const double level = std::cos(elevation.in_radians());
  return {level * std::sin(azimuth.in_radians()), std::sin(elevation.in_radians()),
          level * std::cos(azimuth.in_radians())};
}

DAffine pseudo_inverse(const DAffine& matrix) {
  const glm::dmat3 linear(matrix);
  const double size = glm::length(linear[0]) + glm::length(linear[1]) + glm::length(linear[2]);
  if (size == 0) return DAffine(0);
  const glm::dmat3 unit = linear / size;
  const glm::dmat3 turned = glm::transpose(unit);
  // Tikhonov's damping stands in for the axes that are lost.
  const glm::dmat3 inverse = (std::abs(glm::determinant(unit)) > 1e-15
                                  ? glm::inverse(unit)
                                  : glm::inverse(turned * unit + glm::dmat3(1e-7)) * turned) /
                             size;
  return {inverse[0], inverse[1], inverse[2], inverse * -matrix[3]};
}

double largest_stretch(const glm::dmat3& linear) {
  // Gershgorin's bound on the largest eigenvalue of the Gram matrix.
  const glm::dmat3 gram = glm::transpose(linear) * linear;
  const DVec3 sums = glm::abs(gram[0]) + glm::abs(gram[1]) + glm::abs(gram[2]);
  return std::sqrt(std::max({sums.x, sums.y, sums.z}));
}

bool is_collapsed(const glm::dmat3& linear) {
  const auto spans_area = [&](int i, int j) {
    return glm::length(glm::cross(linear[i], linear[j])) >
           1e-9 * glm::length(linear[i]) * glm::length(linear[j]);
  };
  return !spans_area(0, 1) && !spans_area(1, 2) && !spans_area(2, 0);
}

Decomposition decompose(const DAffine& matrix) {
  // Files print about six digits, so less shear than this is only rounding.
  constexpr double min_shear = 1e-5;
  glm::dmat3 linear(matrix);
  Decomposition parts;
  if (glm::dmat3 trial = linear; make_columns_perpendicular(trial, min_shear) != glm::dmat3(1)) {
    const glm::dmat3 turned = make_columns_perpendicular(linear, 1e-12);
    parts.inner = Transform{.rotation = Quat(glm::quat_cast(glm::transpose(turned)))};
  }
  parts.outer = rotation_and_scale(linear);
  parts.outer.translation = matrix[3];
  return parts;
}

Transform without_scale(const DAffine& matrix) {
  return {.translation = matrix[3],
          .rotation = Quat(glm::quat_cast(rotation_along(glm::dmat3(matrix), 2, 1)))};
}

}  // namespace spinney
