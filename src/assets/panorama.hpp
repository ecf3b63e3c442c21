#pragma once

#include "core/affine.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

/// The direction of a point of an equirectangular picture, whose top left corner is (0, 0) and
/// whose bottom right corner is (1, 1).
[[nodiscard]] inline Vec3 panorama_direction(float u, float v) {
  const float longitude = (u - 0.5f) * 2 * pi_f;
  const float ring = std::sin(v * pi_f);
  return {ring * std::cos(longitude), std::cos(v * pi_f), ring * std::sin(longitude)};
}

/// The direction of a texel of an `EnvironmentLevel`.
[[nodiscard]] inline Vec3 octahedral_direction(int x, int y, int side) {
  const Vec2 point = Vec2(x, y) * (2 / static_cast<float>(side - 1)) - 1.0f;
  const float height = 1 - std::abs(point.x) - std::abs(point.y);
  const float folded = glm::max(-height, 0.0f);
  return glm::normalize(Vec3(point.x - std::copysign(folded, point.x), height,
                             point.y - std::copysign(folded, point.y)));
}

}  // namespace spinney
