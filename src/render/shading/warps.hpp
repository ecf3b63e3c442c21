#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "core/affine.hpp"

// From points of the unit square to directions. Each warp keeps neighbours together, so that
// evenly spread points stay so.

namespace spinney {

/// The largest float under 1.
inline constexpr float below_one = 0x1.fffffep-1f;

/// Axes round a unit vector, which is z.
struct Basis {
  Vec3 x{1, 0, 0};
  Vec3 y{0, 1, 0};
  Vec3 z{0, 0, 1};

  /// Duff and others, "Building an Orthonormal Basis, Revisited", 2017.
  [[nodiscard]] static Basis around(const Vec3& z) {
    const float sign = std::copysign(1.0f, z.z);
    const float scale = -1 / (sign + z.z);
    const float shear = z.x * z.y * scale;
    return {{1 + sign * z.x * z.x * scale, sign * shear, -sign * z.x},
            {shear, sign + z.y * z.y * scale, -z.y},
            z};
  }

  [[nodiscard]] Vec3 to_world(const Vec3& local) const {
    return x * local.x + y * local.y + z * local.z;
  }
  [[nodiscard]] Vec3 to_local(const Vec3& world) const {
    return {glm::dot(world, x), glm::dot(world, y), glm::dot(world, z)};
  }
};

/// Shirley and Chiu, "A Low Distortion Map Between Disk and Square", 1997.
[[nodiscard]] inline Vec2 point_in_disc(const Vec2& square) {
  const Vec2 centered = 2.0f * square - 1.0f;
  // Without branches, since no processor could predict them.
  const std::size_t longer = std::abs(centered.x) > std::abs(centered.y) ? 0 : 1;
  const std::array<float, 2> sides = {centered.x, centered.y};
  const float radius = sides[longer];
  // The angle is within 45 degrees of an axis, where short series are exact to a float's digits.
  const float angle = pi_f / 4 * sides[1 - longer] / (radius + 1e-30f);
  const float a2 = angle * angle;
  const float sine = angle * (1 + a2 * (-1.0f / 6 + a2 * (1.0f / 120 - a2 * (1.0f / 5040))));
  const float cosine =
      1 + a2 * (-0.5f + a2 * (1.0f / 24 + a2 * (-1.0f / 720 + a2 * (1.0f / 40320))));
  const std::array<float, 2> turned = {cosine, sine};
  return radius * Vec2(turned[longer], turned[1 - longer]);
}

/// Round +z, with a density of z / π.
[[nodiscard]] inline Vec3 cosine_direction(const Vec2& square) {
  const Vec2 disc = point_in_disc(square);
  return {disc, std::sqrt(std::max(1 - glm::dot(disc, disc), 1e-8f))};
}

/// Evenly over the cap of the unit sphere that reaches `height` down from +z.
[[nodiscard]] inline Vec3 direction_in_cap(const Vec2& square, float height) {
  const Vec2 disc = point_in_disc(square);
  const float z = 1 - glm::dot(disc, disc) * height;
  return {disc * std::sqrt(std::max(height * (1 + z), 0.0f)), z};
}

/// Makes a number that has fallen in a part of the unit interval uniform again.
[[nodiscard]] inline float rescaled(float number, float start, float width) {
  return std::clamp((number - start) / width, 0.0f, below_one);
}

}  // namespace spinney
