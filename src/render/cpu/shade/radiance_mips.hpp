#pragma once

#include <vector>

#include "core/parallel.hpp"
#include "spinney/core/image.hpp"
#include "spinney/core/math.hpp"

namespace spinney::cpu {

/// What transmissive surfaces look through: premultiplied radiance, and ever smaller and softer
/// copies of it for rough ones.
struct RadianceMips {
  struct Level {
    Size size;
    std::size_t first = 0;
  };

  std::vector<Level> levels;  ///< Down to 1 × 1.
  std::vector<Vec4> texels;

  void resize(Size size);
  /// From level 0.
  void blur(Workers& workers);
};

}  // namespace spinney::cpu
