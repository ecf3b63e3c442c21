#pragma once

#include "draw/draw_list.hpp"
#include "draw/placing.hpp"

// What the shaders read, laid out as they declare it. A GLSL `bool` takes four bytes.

namespace spinney::vulkan {

/// What a pipeline is specialised for. The first five are in the order of the vertex arrays.
enum Feature : std::uint32_t {
  has_normals = 1u << 0,
  has_tangents = 1u << 1,
  has_uvs = 1u << 2,
  has_second_uvs = 1u << 3,
  has_colors = 1u << 4,
  is_instance = 1u << 5,
  is_plant = 1u << 6,
  is_stroke = 1u << 7,
  is_masked = 1u << 8,
  is_blended = 1u << 9,
  is_lit = 1u << 10,
  receives_shadow = 1u << 11,
  keeps_normals = 1u << 12,
  is_terrain = 1u << 13,
  is_shadow_catcher = 1u << 14,
  is_blinn_phong = 1u << 15,
  has_layers = 1u << 16,
  is_glossy = 1u << 17,
  has_coat = 1u << 18,
  has_sheen = 1u << 19,
  has_transmission = 1u << 20,
  has_lights = 1u << 21,
  has_environment = 1u << 22,
  adds = 1u << 23,
  subtracts = 1u << 24,
  multiplies = 1u << 25,
  /// Float attachments are not clamped, so what subtracts is drawn again to raise them to zero.
  stops_at_black = 1u << 26,
};

/// A view's depth is `scale` / distance, or if it is orthographic `offset` - `scale` × distance.
struct DepthRange {
  explicit DepthRange(const View& view);

  float scale = 1;
  float offset = 0;
  float clear = 0;  ///< That of the far plane.
};

struct PassData {
  glm::mat3x4 world_from_view;
  Vec2 focal;
  Vec2 principal;
  Vec2 size;
  glm::ivec2 corner;  ///< In the atlas, for a shadow map.
  DepthRange depth;
  std::uint32_t is_orthographic = 0;
  Vec4 backdrop{0};
  Vec3 fog_color{0};
  std::uint32_t fog_kind = 0;
  Vec2 fog_numbers{0};  ///< Where it starts, and its rate.
  float exposure = 1;
  std::uint32_t tone_map = 0;
  std::uint32_t light_count = 0;
  float environment_scale = 0;
  std::int32_t samples = 1;
  float unlit_white = 1;
  std::array<Vec4, CookedEnvironment::level_count> environment_levels{};
};

/// In view space.
struct alignas(16) LightData {
  Vec3 position;
  std::uint32_t type;
  Vec3 axis;
  float inverse_range;
  Vec3 intensity;
  float cone_scale;
  Vec3 ground_intensity;
  float cone_offset;
  float shadow_bias;
  std::uint32_t first_shadow_map;
  std::uint32_t shadow_map_count;
  std::uint32_t has_three_js_falloff;
  float decay;
};

struct alignas(16) ShadowMapData {
  Rows map_from_view;
  Vec2 principal;
  float texel;
  std::uint32_t is_orthographic;
  glm::ivec2 corner;
  Size size;
  float from;
  float to;
  DepthRange depth;
};

struct MaterialData {
  struct alignas(16) MapPlace {
    glm::mat3x2 transform{1};
    std::uint32_t uses_second_uvs = 0;
  };
  struct alignas(16) Layer {
    TerrainBlend blend;
  };

  Vec3 base_color;
  float opacity;
  Vec3 emission;
  float alpha_cutoff;
  float metallic;
  float roughness;
  float normal_scale;
  float occlusion_strength;
  Vec3 specular_color;  ///< For a dielectric, times what its index of refraction reflects.
  float specular;
  Vec3 ambient_color;
  float shininess;
  Vec3 sheen_color;
  float sheen_roughness;
  Vec3 absorption;  ///< The base-2 logarithm of what a metre lets through.
  float ior;
  float clearcoat;
  float clearcoat_roughness;
  float clearcoat_normal_scale;
  float transmission;
  float thickness;
  std::uint32_t takes_fog;
  std::int32_t layer_count;
  std::array<MapPlace, map_slot_count> places{};
  std::array<Layer, TerrainBlend::max_layers> layers{};
};

/// A placement, or a block of plants.
struct ObjectData {
  Rows view_from_local;
  Vec4 pivot;
  Vec4 tint{1};
};

struct InstanceData {
  Rows matrix;
  Vec4 tint;
};

/// One instance of a draw. These are all that a frame sends of a block.
struct Reference {
  std::uint64_t address = 0;  ///< Of an `InstanceData` or a `PackedPlant`, if it is one.
  std::uint32_t object = 0;
  std::uint32_t id = 0;
  Dissolve dissolve{};
  std::uint32_t turn = 0x7fff;  ///< An `ImpostorCard`'s, as two signed fractions of 16 bits.
};

/// Push constants.
struct DrawData {
  Vec3 center;
  float handedness;
  std::uint64_t objects;
  std::uint64_t behind;  ///< The radiance that glass looks through.
  Vec2 card_axis;
  float stroke_radius;
  std::uint32_t corners;  ///< Of a primitive.
  std::uint64_t indices;  ///< These two are for strokes, which fetch their own vertices.
  std::array<std::uint64_t, 6> arrays{};
};

/// Likewise, for a step over a whole picture.
struct Job {
  std::uint64_t pixels = 0;
  std::uint64_t radiances = 0;
  std::uint64_t kept_colors = 0;
  std::uint64_t kept_distances = 0;
  Size size{};
  std::uint32_t row_length = 0;
  std::uint32_t plane_length = 0;
  std::uint32_t writes_radiance = 0;
  std::uint32_t loads_color = 0;
  std::uint32_t stores = 0;
};

[[nodiscard]] PassData data_of(const Pass& pass, glm::ivec2 corner);
[[nodiscard]] LightData data_of(const DrawLight& light, const View& view);
[[nodiscard]] ShadowMapData data_of(const ShadowMap& map, const Pass& drawn, glm::ivec2 corner,
                                    const View& camera);
[[nodiscard]] MaterialData data_of(const DrawMaterial& drawn, const Look& look);

/// The features of a batch, and a bit for each map that it reads.
[[nodiscard]] std::pair<std::uint32_t, std::uint32_t> features_of(const Pass& pass,
                                                                  const Batch& batch, Phase phase);

}  // namespace spinney::vulkan
