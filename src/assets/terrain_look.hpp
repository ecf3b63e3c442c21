#pragma once

#include "assets/asset_layout.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// One layer of blended terrain, as renderers want it. Its picture is in the map slot of its own
/// number. A terrain's second UV set holds the height in metres and the slope in radians, and for
/// each the layer's weight has the factor smoothstep(saturate(min(x - least, most - x) × sharpness
/// + 1/2)).
struct TerrainBlend {
  Vec3 color{1};
  float roughness = 1;
  Vec2 min{0};
  Vec2 max{0};
  Vec2 sharpness{1};
};

}  // namespace spinney
