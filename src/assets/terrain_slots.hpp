// How a terrain uses a material's slots. The shaders compile this file too.

#ifdef __cplusplus
#pragma once

#include "assets/asset_layout.hpp"

namespace spinney {
#endif

/// Each layer's picture is in the slot of its number. Then comes each layer's finish: its normal's
/// x and y, and its roughness.
inline constexpr int first_finish_slot = max_terrain_layers;
/// Then the painted weights, of three layers a map.
inline constexpr int first_paint_slot = 2 * max_terrain_layers;

#ifdef __cplusplus
}  // namespace spinney
#endif
