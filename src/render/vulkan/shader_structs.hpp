// What the shaders read. They compile this file too.

#ifdef __cplusplus
#pragma once

#include "assets/asset_layout.hpp"
#include "render/shading/material_model.hpp"

namespace spinney::glsl {
#endif

#ifdef __cplusplus
using Address = std::uint64_t;
#endif

/// In floats: positions, normals, tangents, two sets of UVs, and colours.
inline constexpr uint vertex_widths[6] = {3, 3, 4, 2, 2, 4};

/// A view's depth is `scale` / distance, or if it is orthographic `offset` - `scale` × distance.
struct DepthRange {
  float scale;
  float offset;
  float clear;  ///< That of the far plane.
  Flag is_orthographic;
};

struct PassData {
  mat3x4 world_from_view;
  mat3x4 environment_from_view;
  DepthRange depth;
  vec2 focal;
  vec2 principal;
  vec2 size;
  ivec2 corner;  ///< In the atlas, for a shadow map.
  vec4 backdrop;
  vec3 fog_color;
  Flag has_linear_fog;
  float fog_start;
  float fog_rate;  ///< 0 without fog.
  float exposure;
  Flag is_neutral;
  Flag is_aces;
  uint light_count;
  float environment_scale;
  int samples;
  float unlit_white;
  Flag fogs_by_distance;
  vec4 environment_levels[environment_level_count];
};

/// In view space.
struct LightData {
  vec3 position;
  float inverse_range;
  vec3 axis;
  float decay;
  vec3 intensity;
  float cone_scale;
  vec3 ground_intensity;
  float cone_offset;
  float shadow_bias;
  uint first_shadow_map;
  uint shadow_map_count;
  Flag has_three_js_falloff;
  Flag is_directional;
  Flag is_diffuse;  ///< Ambient or hemisphere.
  Flag is_rectangle;
  vec3 half_width;
  vec3 half_height;
};

struct ShadowMapData {
  mat3x4 map_from_view;
  DepthRange depth;
  vec2 principal;
  ivec2 corner;
  ivec2 size;
  float texel;
  float from;
  float to;
};

struct MapPlace {
  vec4 axes;
  vec2 offset;
  Flag uses_second_uvs;
  float anisotropy;
};

/// As `TerrainBlend`.
struct TerrainLayerData {
  vec3 color;
  float roughness;
  vec2 least;
  vec2 most;
  vec2 sharpness;
  float normal_scale;
};

struct MaterialData {
  MaterialFactors factors;
  vec3 emission;
  float opacity;
  vec3 absorption;  ///< The base-2 logarithm of what a metre lets through.
  float ior;
  float alpha_cutoff;
  float normal_scale;
  float occlusion_strength;
  float clearcoat_normal_scale;
  float thickness;
  Flag takes_fog;
  int layer_count;
  float iridescence_thickness_min;
  vec2 anisotropy_direction;  ///< The cosine and the sine of its rotation.
  float cut_out_reach;
  Flag is_leaves;
  MapPlace places[map_slot_count];
  TerrainLayerData layers[max_terrain_layers];
};

/// A placement, or a block of plants.
struct ObjectData {
  mat3x4 view_from_local;
  vec3 pivot;
  vec3 tint;
};

struct InstanceData {
  mat3x4 matrix;
  vec3 tint;
};

/// The push constants of a draw.
struct DrawData {
  vec3 center;
  float handedness;
  Address objects;
  Address behind;  ///< The radiance that glass looks through.
  vec2 card_axis;
  float stroke_radius;
  uint corners;     ///< Of a primitive.
  Address indices;  ///< These two are for strokes, which fetch their own vertices.
  Address arrays[6];
};

/// Likewise, of a step over a whole picture.
struct StepData {
  Address pixels;
  Address radiances;
  Address kept_colors;
  Address kept_distances;
  ivec2 size;
  uint row_length;
  uint plane_length;
  Flag writes_radiance;
  Flag loads_color;
  Flag stores;
};

#ifdef __cplusplus
}  // namespace spinney::glsl
#endif
