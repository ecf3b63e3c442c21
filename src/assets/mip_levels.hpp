#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "assets/cooked_texture.hpp"
#include "core/system/zeroed_vector.hpp"

namespace spinney {

/// The arrays of a `CookedTexture`.
struct TextureStorage {
  ZeroedVector<std::uint32_t> texels;
  ZeroedVector<std::uint8_t> alphas;

  void resize(std::span<const MipLevel> levels, bool has_alpha);

  /// Fills each strip's last column and row from the rest of the level.
  void repeat_edges(const MipLevel& level);
};

[[nodiscard]] std::vector<MipLevel> plan_levels(Size size);

/// The stored value for each eight-bit level. It never falls.
[[nodiscard]] std::array<std::uint32_t, 256> stored_values(ColorSpace space);

[[nodiscard]] constexpr std::uint32_t channel_of(std::uint32_t texel, int which) {
  return (texel >> (which * CookedTexture::channel_bits)) & CookedTexture::channel_mask;
}

[[nodiscard]] constexpr std::uint32_t pack_texel(std::uint32_t red, std::uint32_t green,
                                                 std::uint32_t blue) {
  return red | green << CookedTexture::channel_bits | blue << (2 * CookedTexture::channel_bits);
}

/// Each level after the first is a box filter of the one above, in linear light for colours.
void store_levels(const Image& image, ColorSpace space, std::span<const MipLevel> levels,
                  TextureStorage& storage);

}  // namespace spinney
