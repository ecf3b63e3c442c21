#pragma once

#include "spinney/core/image.hpp"

namespace spinney {

/// Scales the picture down until no side is longer, and keeps its shape. Each pixel is the mean of
/// the area that it covers; for sRGB colours in linear light, and weighted by alpha.
[[nodiscard]] Image shrink_to_fit(const Image& image, int longest_side, bool is_srgb);

}  // namespace spinney
