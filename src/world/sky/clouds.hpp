#pragma once

#include <cstdint>
#include <vector>

#include "spinney/core/image.hpp"

namespace spinney::world {

/// Of the sky's panorama.
inline constexpr Size sky_size = {2048, 1024};

/// One layer of cloud as the upper half of the panorama sees it, whatever lights it.
struct CloudLayer {
  /// Each word holds two signed 16-bit numbers, in which this is 1.
  static constexpr float one = 8192;

  double share = 0;
  std::uint32_t seed = 0;
  /// For each texel; empty for a clear sky. Low: how much it hides. High: how deep it is in the
  /// cloud's own shade under a light from above, which reaches to a depth of 1.
  std::vector<std::int32_t> cover_and_depth{};
  /// How that depth grows as the light leans to +x (low) and to +z (high).
  std::vector<std::int32_t> slopes{};
};

[[nodiscard]] CloudLayer make_clouds(double share, std::uint32_t seed);

}  // namespace spinney::world
