#pragma once

#include "spinney/assets/texture.hpp"

// A plant is mostly seen through its mips, where a box filter changes its colour and its outline.
// These make textures for drawing it, which are never stored. `used` is from `TexelUse`.

namespace spinney {

/// Only texels that are used and have at least this alpha, from 0 to 1, count in the mips. The
/// others take the colour of those near them, so an atlas does not bleed and a leaf has no dark
/// rim.
[[nodiscard]] Texture without_bleeding(const Texture& texture, const Raster<std::uint8_t>& used,
                                       float cutoff);

/// Each level passes the cutoff over the same share of what is used: Castaño, "Computing Alpha
/// Mipmaps", 2010. Levels too coarse to hold an outline are left out. An impostor's picture has
/// this many `cards`, and its alpha is coverage already. Another has 0.
[[nodiscard]] Texture with_coverage_kept(const Texture& texture, const Raster<std::uint8_t>& used,
                                         float cutoff, int cards);

/// For a picture whose alpha is coverage: the cutoff at which it covers that much.
[[nodiscard]] float cutoff_for_coverage(const Image& picture);

}  // namespace spinney
