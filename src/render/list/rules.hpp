#pragma once

#include <array>
#include <cstdint>
#include <span>
#include "render/shading/constants.hpp"

// What every renderer must do alike.

namespace spinney {

/// Vertices are snapped to 1/256 of a pixel.
inline constexpr int subpixel_bits = 8;
inline constexpr int subpixels = 1 << subpixel_bits;

/// In subpixels from a pixel's top left corner.
struct SamplePosition {
  std::int32_t x;
  std::int32_t y;
};

inline constexpr std::size_t max_samples = 4;

/// Vulkan's standard positions.
inline constexpr std::array<SamplePosition, 1> one_sample = {{{128, 128}}};
inline constexpr std::array<SamplePosition, 4> four_samples = {
    {{96, 32}, {224, 96}, {32, 160}, {160, 224}}};

[[nodiscard]] constexpr std::span<const SamplePosition> sample_positions(int samples) {
  if (samples == 1) return one_sample;
  return four_samples;
}

}  // namespace spinney
