#pragma once

#include <array>
#include <cstdint>
#include <span>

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

/// A smoother surface would shrink a punctual light's highlight to nothing. It is three.js's
/// figure.
inline constexpr float min_roughness = 0.0525f;

/// Likewise for a sheen, which would shrink to a line round the outline.
inline constexpr float min_sheen_roughness = 0.07f;

/// From this share of a shadow cascade's reach to its end, it gives way to the next.
inline constexpr double cascade_blend_start = 0.85;

/// A shadow filter follows a surface's plane only down to this cosine toward the light. A steeper
/// plane would rise past distant casters within the filter, so the surface is lifted instead, by up
/// to so many texels.
inline constexpr float min_shadow_facing = 0.2f;
inline constexpr float grazing_shadow_lift = 2;

/// What a surface that is not metal reflects head on: an index of refraction of 1.5.
inline constexpr float dielectric_reflectance = 0.04f;

}  // namespace spinney
