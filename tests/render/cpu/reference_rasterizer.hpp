#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "spinney/core/image.hpp"

namespace spinney::test {

/// In 1/256 pixels from the picture's top left corner. A greater depth is nearer.
struct ReferenceVertex {
  std::int64_t x;
  std::int64_t y;
  float depth;
};

using ReferenceTriangle = std::array<ReferenceVertex, 3>;

struct ReferenceSample {
  int triangle = -1;
  float depth = 0;
};

/// Asks every triangle about one sample of every pixel. It shares no code with the renderer. At
/// equal depth the later triangle shows.
[[nodiscard]] Raster<ReferenceSample> rasterize_plainly(
    std::span<const ReferenceTriangle> triangles, Size size, int sample_x, int sample_y,
    bool draws_clockwise);

}  // namespace spinney::test
