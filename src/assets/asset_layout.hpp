// How cooked assets are laid out. The shaders compile this file too.

#ifdef __cplusplus
#pragma once

#include <cstdint>

namespace spinney {
#endif

/// Indexes every table that has a row for each of a material's maps.
#ifdef __cplusplus
enum MapSlot : std::uint8_t {
#else
const int
#endif
  base_color_slot = 0,
  metallic_roughness_slot = 1,
  normal_slot = 2,
  occlusion_slot = 3,
  emissive_slot = 4,
  specular_slot = 5,
  specular_color_slot = 6,
  clearcoat_slot = 7,
  clearcoat_roughness_slot = 8,
  clearcoat_normal_slot = 9,
  sheen_color_slot = 10,
  sheen_roughness_slot = 11,
  transmission_slot = 12,
  thickness_slot = 13,
  iridescence_slot = 14,
  iridescence_thickness_slot = 15,
  anisotropy_slot = 16,
  diffuse_transmission_slot = 17,
  diffuse_transmission_color_slot = 18,
  map_slot_count = 19
#ifdef __cplusplus
}
#endif
;

/// Level i is for a roughness of i / 8. The last is also the irradiance over π, since at a
/// roughness of 1 the prefilter's lobe is the cosine.
inline constexpr int environment_level_count = 9;

inline constexpr int reflectance_side = 32;  ///< Of the tables in baked/tables.hpp.
inline constexpr int max_terrain_layers = 8;
inline constexpr float plant_color_one = 16384;

#ifdef __cplusplus
}  // namespace spinney
#endif
