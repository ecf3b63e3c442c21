#pragma once

#include <concepts>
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

/// Fractions would come out black. `Color` takes them, in linear light.
template <class Red, class Green, class Blue>
  requires std::floating_point<Red> || std::floating_point<Green> || std::floating_point<Blue>
Color srgb(Red, Green, Blue) = delete;

}  // namespace spinney
