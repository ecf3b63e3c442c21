#pragma once

#include <fmt/core.h>

#include "core/load_guard.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

/// TIFF and OpenEXR are unpacked a strip or a tile at a time, and a tile's size and number of
/// channels do not follow from the picture's. Throws if its bytes are out of proportion, or if a
/// load has no room for them beside a picture of `pixel_bytes` a pixel.
inline void check_chunk(double bytes, Size size, std::size_t pixel_bytes) {
  // Room for a small picture in a large tile, and for a single strip of 32 float channels.
  const auto area = static_cast<double>(size.area());
  if (bytes > 0x1p28 + 128 * area) {
    refuse_load(
        fmt::format("a strip or tile of {:.0f} bytes is past the limit for a picture of {}x{}",
                    bytes, size.width, size.height));
  }
  check_memory(bytes + area * static_cast<double>(pixel_bytes));
}

}  // namespace spinney
