#pragma once

#include <cstdint>

#include "spinney/core/math.hpp"

// Filters texels of three channels in one word, with all channels at once.

namespace spinney::trace {

using Channels [[gnu::vector_size(16)]] = float;

/// Each channel stays multiplied by its place value, which saves the shifts.
template <int Bits>
[[nodiscard]] Channels unshifted_channels(std::uint32_t texel) {
  using Words [[gnu::vector_size(16)]] = std::int32_t;
  constexpr int mask = (1 << Bits) - 1;
  const auto bits = static_cast<std::int32_t>(texel);
  return __builtin_convertvector(
      (Words{bits, bits, bits, bits} & Words{mask, mask << Bits, mask << 2 * Bits, 0}), Channels);
}

/// What makes up for that.
template <int Bits>
inline constexpr Channels channel_shifts = {1, 1.0f / (1 << Bits), 1.0f / (1 << 2 * Bits), 0};

/// The shares are those of the right and the lower ones.
[[nodiscard]] inline Channels bilinear(Channels top_left, Channels top_right, Channels bottom_left,
                                       Channels bottom_right, const Vec2& shares) {
  const Channels top = top_left + (top_right - top_left) * shares.x;
  const Channels bottom = bottom_left + (bottom_right - bottom_left) * shares.x;
  return top + (bottom - top) * shares.y;
}

[[nodiscard]] inline Vec3 color_of(Channels channels) {
  return {channels[0], channels[1], channels[2]};
}

}  // namespace spinney::trace
