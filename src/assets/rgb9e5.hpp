#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "spinney/core/math.hpp"

// The texels of a `CookedEnvironment`.

namespace spinney {

inline constexpr float largest_rgb9e5 = 65408;

/// The channels must not be negative.
[[nodiscard]] inline std::uint32_t to_rgb9e5(Vec3 color) {
  color = glm::min(color, largest_rgb9e5);
  // The factor picks the next exponent for a value that would round up to 512.
  const float largest = std::max({color.r, color.g, color.b}) * (512 / 511.4f);
  const std::uint32_t exponent = std::max(std::bit_cast<std::uint32_t>(largest) >> 23, 111u) - 111;
  const glm::uvec3 mantissas(color * std::bit_cast<float>((151 - exponent) << 23) + 0.5f);
  return mantissas.r | mantissas.g << 9 | mantissas.b << 18 | exponent << 27;
}

[[nodiscard]] inline Vec3 from_rgb9e5(std::uint32_t texel) {
  return Vec3(texel & 511, texel >> 9 & 511, texel >> 18 & 511) *
         std::ldexp(1.0f, static_cast<int>(texel >> 27) - 24);
}

}  // namespace spinney
