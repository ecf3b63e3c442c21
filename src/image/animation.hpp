#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "spinney/core/image.hpp"

namespace spinney {

/// One or more compressed frames of one size.
struct PackedAnimation {
  Size size;
  double frames_per_second = 0;
  std::span<const std::vector<std::byte>> frames;

  /// Start times are rounded, not durations, so that the error does not add up.
  [[nodiscard]] std::size_t duration(std::size_t frame, std::size_t ticks_per_second) const {
    const auto start = [&](std::size_t index) {
      return std::llround(static_cast<double>(index * ticks_per_second) / frames_per_second);
    };
    return static_cast<std::size_t>(start(frame + 1) - start(frame));
  }
};

[[nodiscard]] std::vector<std::byte> pack_png_frame(const Image& image);
[[nodiscard]] std::vector<std::byte> pack_webp_frame(const Image& image);

[[nodiscard]] std::vector<std::byte> encode_animated_png(const PackedAnimation& animation);
[[nodiscard]] std::vector<std::byte> encode_animated_webp(const PackedAnimation& animation);

// These throw for what no film can hold.
void check_frame_rate(double frames_per_second);
void check_next_frame(const Image& frame, Size size, std::size_t number);

}  // namespace spinney
