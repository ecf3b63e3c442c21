#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "core/srgb.hpp"
#include "spinney/core/image.hpp"

// The way from a texel of four floats to a pixel.

namespace spinney {

/// Exact, for subnormal numbers too.
[[nodiscard]] inline float float_from_half(std::uint32_t half) {
  const std::uint32_t magnitude = (half & 0x7fff) << 13;
  const float value = (half & 0x7c00) == 0x7c00 ? std::bit_cast<float>(magnitude | 0x7f800000)
                      : (half & 0x7c00) == 0    ? static_cast<float>(half & 0x3ff) * 0x1p-24f
                                                : std::bit_cast<float>(magnitude + (112u << 23));
  return (half & 0x8000) != 0 ? -value : value;
}

/// Not a number becomes 0.
[[nodiscard]] inline float saturated(float value) { return value > 0 ? std::min(value, 1.0f) : 0; }

/// The nearest of 256 even steps from 0 to 1.
[[nodiscard]] inline std::uint8_t unorm_level(float value) {
  return static_cast<std::uint8_t>(std::lrint(255 * saturated(value)));
}

/// Undoes a multiplication by alpha. Colour under an alpha of 0 stays.
[[nodiscard]] inline Vec4 with_straight_alpha(const Vec4& texel) {
  const float coverage = saturated(texel.a);
  return coverage > 0 ? Vec4(Vec3(texel) / coverage, coverage) : texel;
}

[[nodiscard]] inline Pixel unorm_pixel(const Vec4& texel) {
  return {unorm_level(texel.r), unorm_level(texel.g), unorm_level(texel.b), unorm_level(texel.a)};
}

/// Clamps linear light to the range of a display.
[[nodiscard]] inline Pixel srgb_pixel(const Vec4& texel) {
  return {srgb_level(saturated(texel.r)), srgb_level(saturated(texel.g)),
          srgb_level(saturated(texel.b)), unorm_level(texel.a)};
}

[[nodiscard]] inline Color without_alpha(const Vec4& texel) { return to_color(Vec3(texel)); }

}  // namespace spinney
