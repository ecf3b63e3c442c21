#pragma once

#include "spinney/core/image.hpp"

namespace spinney {

/// What stands over a texel of the ground, from `low` to `high`, in texels above it.
struct Slab {
  float low = 0;
  float high = -1;

  [[nodiscard]] bool empty() const { return high < low; }
};

/// For each texel, the share of an even sky's light that the slabs keep from it. What is `reach`
/// texels away or more keeps none.
[[nodiscard]] Raster<float> contact_shadow(const Raster<Slab>& slabs, float reach);

}  // namespace spinney
