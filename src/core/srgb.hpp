#pragma once

#include <cmath>
#include <cstdint>

#include "spinney/core/image.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// The transfer functions of IEC 61966-2-1, on values from 0 to 1.
[[nodiscard]] float linear_from_srgb(float encoded);
[[nodiscard]] float srgb_from_linear(float linear);

/// The nearest of the 256 sRGB levels.
[[nodiscard]] std::uint8_t srgb_level(float linear);

/// Makes pixels linear and premultiplied, by a table.
class SrgbDecoder {
 public:
  SrgbDecoder();

  [[nodiscard]] Vec4 operator()(Pixel pixel) const {
    return Vec4(linear_[pixel.red], linear_[pixel.green], linear_[pixel.blue], 1) *
           (static_cast<float>(pixel.alpha) / 255);
  }

 private:
  const float* linear_;
};

/// Likewise for one.
[[nodiscard]] inline Vec4 premultiplied(Pixel pixel) { return SrgbDecoder()(pixel); }
/// The reverse. Where alpha rounds to 0, so do the others.
[[nodiscard]] Pixel straight_pixel(const Vec4& premultiplied);

[[nodiscard]] inline Vec3 to_vector(const Color& color) {
  return {color.red, color.green, color.blue};
}

[[nodiscard]] inline Color to_color(const Vec3& vector) { return {vector.r, vector.g, vector.b}; }

/// Whether every channel is finite and not negative.
[[nodiscard]] bool is_valid(const Color& color);

}  // namespace spinney
