#pragma once

#include <cstdint>

namespace spinney {

/// A colour in linear light, with sRGB's primaries.
struct Color {
  float red = 0;
  float green = 0;
  float blue = 0;

  bool operator==(const Color&) const = default;
};

/// The colour that a paint program or CSS gives these numbers.
[[nodiscard]] Color srgb(std::uint8_t red, std::uint8_t green, std::uint8_t blue);

}  // namespace spinney
