#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <limits>

#include "spinney/core/units.hpp"

// Space is right-handed, with +y up, in metres. Cameras and lights look down their own -z.

namespace spinney {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;
using DVec3 = glm::dvec3;
using Quat = glm::quat;

/// Affine matrices. The four columns are the images of the x, y and z axes, and the translation.
using Affine = glm::mat4x3;
using DAffine = glm::dmat4x3;

/// A place relative to a parent: scaled, then rotated, then translated.
struct Transform {
  DVec3 translation{0};
  Quat rotation{1, 0, 0, 0};  ///< Of any length but zero.
  Vec3 scale{1};

  bool operator==(const Transform&) const = default;
};

/// An axis-aligned box, which is empty by default.
struct Box {
  DVec3 min{std::numeric_limits<double>::infinity()};
  DVec3 max{-std::numeric_limits<double>::infinity()};

  [[nodiscard]] bool empty() const { return min.x > max.x; }
  [[nodiscard]] DVec3 center() const { return (min + max) / 2.0; }
  [[nodiscard]] DVec3 size() const { return max - min; }

  void include(const DVec3& point) {
    min = glm::min(min, point);
    max = glm::max(max, point);
  }
};

[[nodiscard]] DAffine to_matrix(const Transform& transform);

/// A turn about `axis`, counter-clockwise as seen from its tip. Throws for a zero axis.
[[nodiscard]] Quat rotation_about(const Vec3& axis, Angle angle);

/// Stands at `eye` with -z toward `target` and +y as near to the world's +y as that allows. Looking
/// straight down, the world's -z is up in the picture. Throws if the two points are the same.
[[nodiscard]] Transform look_at(const DVec3& eye, const DVec3& target);

/// The unit vector at `azimuth` from +z toward +x, and `elevation` above the horizon.
[[nodiscard]] DVec3 direction_at(Angle azimuth, Angle elevation);

}  // namespace spinney
