#pragma once

#include <array>

#include "core/affine.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

/// atan(t) / t as a polynomial in t², from 0 to 1, to within 5e-6.
inline constexpr std::array<float, 6> arctangent_fit = {0.99999552f,  -0.33298883f, 0.19558997f,
                                                        -0.12111113f, 0.057331796f, -0.013422478f};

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
