#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "core/affine.hpp"
#include "core/float4.hpp"

namespace spinney::particles {

struct Sines {
  Float4 sine;
  Float4 cosine;
};

/// Whole quarter turns come off an angle in degrees exactly. The rest goes through the polynomials
/// of Moshier's Cephes library, which are good to a float's last bit.
[[nodiscard]] inline Sines sines_of(Float4 degrees) {
  using Uint32x4 = std::uint32_t __attribute__((vector_size(16)));
  const Float4 one = {1, 1, 1, 1};
  const auto bits = std::bit_cast<std::array<std::uint64_t, 2>>(degrees);
  if ((bits[0] | bits[1]) == 0) return {Float4{}, one};  // Few things turn about all three axes.

  constexpr float rounder = 0x1.8p23f;  // Adding it leaves the nearest integer in the low bits.
  const Float4 biased = degrees * (1.0f / 90) + rounder;
  const Float4 rest = (degrees - (biased - rounder) * 90.0f) * (pi_f / 180);
  // Only an angle too large for floats to tell its degrees apart can leave this much.
  const Float4 x = min_of_lanes(max_of_lanes(rest, -one), one);

  const Float4 xx = x * x;
  const Float4 sine =
      ((xx * -1.9515295891e-4f + 8.3321608736e-3f) * xx - 1.6666654611e-1f) * xx * x + x;
  const Float4 cosine =
      ((xx * 2.443315711809948e-5f - 1.388731625493765e-3f) * xx + 4.166664568298827e-2f) * xx *
          xx -
      xx * 0.5f + one;

  const auto quarters = std::bit_cast<Uint32x4>(biased);
  const auto is_even = (quarters & 1u) == 0u;
  const Float4 along = is_even ? cosine : -sine;
  const Float4 across = is_even ? sine : cosine;
  const auto is_in_first_half = (quarters & 2u) == 0u;
  return {is_in_first_half ? across : -across, is_in_first_half ? along : -along};
}

}  // namespace spinney::particles
