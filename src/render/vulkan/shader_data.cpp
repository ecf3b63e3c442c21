#include "render/vulkan/shader_data.hpp"

#include <algorithm>

#include "core/srgb.hpp"

namespace spinney::vulkan {
namespace {

float narrow(double value) { return static_cast<float>(std::clamp(value, -3e38, 3e38)); }
std::uint32_t flag(bool value, std::uint32_t bits = 1) { return value ? bits : 0; }

std::uint32_t shading_features(const Pass& pass, const Batch& batch, const Material& material) {
  const bool has_physical_layers = is_physical(material) && is_layered(material);
  const auto is_rectangle = [](const DrawLight& light) {
    return light.type == LightType::rectangle;
  };
  return flag(batch.receives_shadow && !pass.shadow_maps.empty(), receives_shadow) |
         flag(material.shading == Shading::blinn_phong, is_blinn_phong) |
         flag(is_layered(material), has_layers) |
         flag(material.shading == Shading::specular_glossiness, is_glossy) |
         flag(has_physical_layers && material.clearcoat > 0, has_coat) |
         flag(has_physical_layers && material.sheen_color != Color(), has_sheen) |
         flag(is_transmissive(material) && pass.has_transmission, has_transmission) |
         flag(has_physical_layers && material.iridescence > 0, has_film) |
         flag(is_anisotropic(material), has_anisotropy) |
         flag(has_physical_layers && material.diffuse_transmission > 0, has_diffuse_transmission) |
         flag(!pass.lights.empty(), has_lights) |
         flag(std::ranges::any_of(pass.lights, is_rectangle), has_rectangles) |
         flag(pass.look.environment != nullptr, has_environment);
}

}  // namespace

DepthRange depth_range_of(const View& view) {
  if (!view.is_orthographic) return {narrow(view.near), 0, narrow(view.near / view.far), 0};
  const double range = std::max(view.far - view.near, 1e-30);
  return {narrow(1 / range), narrow(view.far / range), 0, 1};
}

PassData data_of(const Pass& pass, glm::ivec2 corner) {
  const View& view = pass.view;
  const glm::mat3 world_from_view = glm::transpose(view.view_from_world);
  PassData data{};
  data.world_from_view = world_from_view;
  data.environment_from_view = pass.look.environment_from(world_from_view);
  data.depth = depth_range_of(view);
  data.focal = view.focal;
  data.principal = view.principal;
  data.size = Vec2(pass.target.size.width, pass.target.size.height);
  data.corner = corner;
  data.exposure = pass.look.exposure;
  data.is_neutral = flag(pass.look.tone_map == ToneMap::neutral);
  data.is_aces = flag(pass.look.tone_map == ToneMap::aces);
  data.light_count = static_cast<std::uint32_t>(pass.lights.size());
  data.environment_scale = pass.look.environment_scale;
  data.samples = pass.target.samples;
  data.unlit_white = pass.look.unlit_white;
  if (const auto* color = std::get_if<Color>(&pass.look.background)) {
    data.backdrop = {to_vector(*color), 1};
  }
  if (!pass.fog) return data;
  data.fogs_by_distance = flag(view.oversampling.has_value());
  data.fog_color = to_vector(pass.fog->color);
  if (const auto* linear = std::get_if<LinearFog>(&pass.fog->thickness)) {
    data.has_linear_fog = 1;
    data.fog_start = narrow(linear->near.in_meters());
    data.fog_rate = narrow(1 / (linear->far - linear->near).in_meters());
  } else {
    data.fog_rate = narrow(std::get<ExponentialFog>(pass.fog->thickness).density);
  }
  return data;
}

LightData data_of(const DrawLight& light, const View& view) {
  const glm::mat3 turn = view.view_from_world;
  const bool has_ground = light.type == LightType::hemisphere;
  return {turn * light.position,
          1 / light.range,
          turn * light.axis,
          light.decay,
          light.intensity,
          light.cone_scale,
          has_ground ? light.ground_intensity : light.intensity,
          light.cone_offset,
          light.shadow_bias,
          light.first_shadow_map,
          light.shadow_map_count,
          flag(light.falloff == Falloff::three_js),
          flag(light.type == LightType::directional),
          flag(has_ground || light.type == LightType::ambient),
          flag(light.type == LightType::rectangle),
          turn * light.half_width,
          turn * light.half_height};
}

ShadowMapData data_of(const ShadowMap& map, const Pass& drawn, glm::ivec2 corner,
                      const View& camera) {
  const View& view = drawn.view;
  return {as_matrix(rows_between(camera, view)),
          depth_range_of(view),
          view.principal,
          corner,
          {drawn.target.size.width, drawn.target.size.height},
          narrow(1 / view.focal.x),
          map.from,
          map.to};
}

MaterialData data_of(const DrawMaterial& drawn, const Look& look) {
  const Material& own = *drawn.material;
  const float per_metre =
      own.attenuation_distance ? narrow(1 / own.attenuation_distance->in_meters()) : 0;
  const CookedTexture* base_map = drawn.textures[base_color_slot];
  MaterialData data = {
      glsl::factors_of(own),
      look.emission_of(own),
      own.opacity,
      glm::log2(glm::clamp(to_vector(own.attenuation_color), 1e-30f, 1.0f)) * per_metre,
      own.ior,
      drawn.alpha_cutoff,
      own.normal_scale,
      own.occlusion_strength,
      own.clearcoat_normal_scale,
      narrow(own.thickness.in_meters()),
      flag(own.fog),
      static_cast<int>(drawn.terrain.size()),
      own.iridescence_thickness_min,
      Vec2(std::cos(own.anisotropy_rotation.in_radians()),
           std::sin(own.anisotropy_rotation.in_radians())),
      base_map != nullptr ? cut_out_reach(own.base_color_map.sampler, *base_map) : 0,
      flag(drawn.is_leaves),
      {},
      {}};
  for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
    const TextureMap& map = own.*map_fields[slot].member;
    const glm::mat3x2 transform =
        drawn.textures[slot] != nullptr ? uv_transform_of(map) : glm::mat3x2(1);
    data.places[slot] = {{transform[0], transform[1]},
                         transform[2],
                         flag(map.uv_set == 1),
                         static_cast<float>(map.sampler.anisotropy)};
  }
  for (std::size_t i = 0; i < drawn.terrain.size(); ++i) {
    const TerrainBlend& layer = drawn.terrain[i];
    data.layers[i] = {layer.color, layer.roughness, layer.min,
                      layer.max,   layer.sharpness, layer.normal_scale};
  }
  return data;
}

std::pair<std::uint32_t, std::uint32_t> features_of(const Pass& pass, const Batch& batch,
                                                    Phase phase) {
  const DrawMaterial& drawn = pass.materials[batch.material];
  const Material& material = *drawn.material;
  const CookedGeometry& geometry = *batch.geometry;
  const bool is_shadow = pass.target.kind == Target::Kind::shadow_map;
  const bool is_solid = geometry.topology == Topology::triangles;
  const bool shines = !is_shadow && is_solid && material.shading != Shading::unlit;
  std::uint32_t features = flag(stroke_width(material, geometry) > 0, is_stroke);
  if (is_shadow && phase == opaque_phase) return {features, 0};

  std::uint32_t maps = 0;
  const bool emits = !is_shadow && material.shading != Shading::unlit;
  for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
    const bool is_read = shines || slot == base_color_slot || (emits && slot == emissive_slot);
    if (!is_read || drawn.textures[slot] == nullptr) continue;
    maps |= 1u << slot;
    features |=
        flag((material.*map_fields[slot].member).sampler.anisotropy > 1, has_anisotropic_maps);
  }
  const bool reads_uvs = maps != 0 || (shines && is_anisotropic(material));
  features |= flag(!is_shadow && is_solid && !geometry.normals.empty(), has_normals) |
              flag(shines && !geometry.tangents.empty(), has_tangents) |
              flag(reads_uvs && !geometry.uvs[0].empty(), has_uvs) |
              flag(!geometry.uvs[1].empty(), has_second_uvs) |
              flag(!geometry.colors.empty(), has_colors) | flag(phase == masked_phase, is_masked) |
              flag(phase == blended_phase, is_blended) | flag(shines, is_lit) |
              flag(batch.keeps_normals, keeps_normals) | flag(!drawn.terrain.empty(), is_terrain) |
              flag(material.shading == Shading::shadow_catcher, is_shadow_catcher);
  if (phase == blended_phase) {
    features |= flag(drawn.blend == Blend::additive, adds) |
                flag(drawn.blend == Blend::subtractive, subtracts) |
                flag(drawn.blend == Blend::multiplying, multiplies);
  }
  return {
      features | (shines && pass.target.is_shaded() ? shading_features(pass, batch, material) : 0),
      maps};
}

}  // namespace spinney::vulkan
