#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "spinney/core/color.hpp"

namespace spinney {

/// A picture's size in pixels.
struct Size {
  int width = 0;
  int height = 0;

  /// Where a pixel is kept in any picture of this size: rows run from the top, without padding.
  [[nodiscard]] std::size_t index(int x, int y) const {
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(width) +
           static_cast<std::size_t>(x);
  }
  [[nodiscard]] std::size_t area() const { return index(0, height); }
  bool operator==(const Size&) const = default;
};

/// Eight bits a channel. Alpha is straight, not premultiplied.
struct Pixel {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 0;

  bool operator==(const Pixel&) const = default;
};

/// `pixels` holds `size.area()` values.
template <class Value>
struct Raster {
  Raster() = default;
  /// Full of zeros.
  explicit Raster(Size whole) : size(whole), pixels(whole.area()) {}
  Raster(Size whole, std::vector<Value> values) : size(whole), pixels(std::move(values)) {}

  Size size{};
  std::vector<Value> pixels{};

  [[nodiscard]] Value& at(int x, int y) { return pixels[size.index(x, y)]; }
  [[nodiscard]] const Value& at(int x, int y) const { return pixels[size.index(x, y)]; }
  bool operator==(const Raster&) const = default;
};

using Image = Raster<Pixel>;
using HdrImage = Raster<Color>;

}  // namespace spinney
