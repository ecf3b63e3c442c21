#pragma once

#include <cstddef>

#include "assets/terrain_slots.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// One layer of blended terrain, as renderers want it.
///
/// A terrain's first UV set holds x and z in metres, and its second the height in metres and the
/// slope in radians. For each of the last two, a layer's cover has the factor
/// smoothstep(saturate(min(x - least, most - x) × sharpness + 1/2)). The layers cover each other in
/// the share that the paint's weights leave. terrain_slots.hpp says which slots the maps are in.
struct TerrainBlend {
  Vec3 color{1};
  float roughness = 1;
  Vec2 min{0};
  Vec2 max{0};
  Vec2 sharpness{1};
  float normal_scale = 0;
};

inline constexpr std::size_t paint_map_count = map_slot_count - first_paint_slot;
static_assert(3 * paint_map_count >= max_terrain_layers);

}  // namespace spinney
