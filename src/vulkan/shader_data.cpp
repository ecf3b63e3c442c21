#include "vulkan/shader_data.hpp"

#include "core/srgb.hpp"

namespace spinney::vulkan {
namespace {

float narrow(double value) { return static_cast<float>(std::clamp(value, -3e38, 3e38)); }
std::uint32_t flag(bool value, std::uint32_t bits = 1) { return value ? bits : 0; }

std::uint32_t shading_features(const Pass& pass, const Batch& batch, const Material& material) {
  const bool has_physical_layers = is_physical(material) && is_layered(material);
  return flag(batch.receives_shadow && !pass.shadow_maps.empty(), receives_shadow) |
         flag(material.shading == Shading::blinn_phong, is_blinn_phong) |
         flag(is_layered(material), has_layers) |
         flag(material.shading == Shading::specular_glossiness, is_glossy) |
         flag(has_physical_layers && material.clearcoat > 0, has_coat) |
         flag(has_physical_layers && material.sheen_color != Color(), has_sheen) |
         flag(is_transmissive(material) && pass.has_transmission, has_transmission) |
         flag(!pass.lights.empty(), has_lights) |
         flag(pass.look.environment != nullptr, has_environment);
}

}  // namespace

DepthRange::DepthRange(const View& view) {
  if (view.is_orthographic) {
    const double range = std::max(view.far - view.near, 1e-30);
    scale = narrow(1 / range);
    offset = narrow(view.far / range);
  } else {
    scale = narrow(view.near);
    clear = narrow(view.near / view.far);
  }
}

PassData data_of(const Pass& pass, glm::ivec2 corner) {
  const View& view = pass.view;
  PassData data = {
      .world_from_view = glm::mat3(glm::transpose(view.view_from_world)),
      .focal = view.focal,
      .principal = view.principal,
      .size = Vec2(pass.target.size.width, pass.target.size.height),
      .corner = corner,
      .depth = DepthRange(view),
      .is_orthographic = flag(view.is_orthographic),
      .exposure = pass.look.exposure,
      .tone_map = static_cast<std::uint32_t>(pass.look.tone_map),
      .light_count = static_cast<std::uint32_t>(pass.lights.size()),
      .environment_scale = pass.look.environment != nullptr ? pass.look.environment->scale : 0,
      .samples = pass.target.samples,
      .unlit_white = pass.look.unlit_white};
  if (const auto* color = std::get_if<Color>(&pass.look.background)) {
    data.backdrop = {to_vector(*color), 1};
  }
  if (!pass.fog) return data;
  data.fog_color = to_vector(pass.fog->color);
  data.fog_kind = 1 + static_cast<std::uint32_t>(pass.fog->thickness.index());
  if (const auto* linear = std::get_if<LinearFog>(&pass.fog->thickness)) {
    data.fog_numbers = {linear->near.in_meters(), 1 / (linear->far - linear->near).in_meters()};
  } else {
    data.fog_numbers = {0, std::get<ExponentialFog>(pass.fog->thickness).density};
  }
  return data;
}

LightData data_of(const DrawLight& light, const View& view) {
  const glm::mat3 turn = view.view_from_world;
  return {turn * light.position,
          static_cast<std::uint32_t>(light.type),
          turn * light.axis,
          1 / light.range,
          light.intensity,
          light.cone_scale,
          light.type == LightType::hemisphere ? light.ground_intensity : light.intensity,
          light.cone_offset,
          light.shadow_bias,
          light.first_shadow_map,
          light.shadow_map_count,
          flag(light.falloff == Falloff::three_js),
          light.decay};
}

ShadowMapData data_of(const ShadowMap& map, const Pass& drawn, glm::ivec2 corner,
                      const View& camera) {
  const View& view = drawn.view;
  return {rows_between(camera, view),
          view.principal,
          narrow(1 / view.focal.x),
          flag(view.is_orthographic),
          corner,
          drawn.target.size,
          map.from,
          map.to,
          DepthRange(view)};
}

MaterialData data_of(const DrawMaterial& drawn, const Look& look) {
  const Material& own = *drawn.material;
  const float ratio =
      own.shading == Shading::metallic_roughness ? (own.ior - 1) / (own.ior + 1) : 1;
  const float per_metre =
      own.attenuation_distance ? narrow(1 / own.attenuation_distance->in_meters()) : 0;
  MaterialData data = {
      to_vector(own.base_color),
      own.opacity,
      look.emission_of(own),
      drawn.alpha_cutoff,
      own.metallic,
      own.roughness,
      own.normal_scale,
      own.occlusion_strength,
      to_vector(own.specular_color) * ratio * ratio,
      own.specular,
      to_vector(own.ambient_color),
      own.shininess,
      to_vector(own.sheen_color),
      own.sheen_roughness,
      glm::log2(glm::clamp(to_vector(own.attenuation_color), 1e-30f, 1.0f)) * per_metre,
      own.ior,
      own.clearcoat,
      own.clearcoat_roughness,
      own.clearcoat_normal_scale,
      own.transmission,
      narrow(own.thickness.in_meters()),
      flag(own.fog),
      static_cast<std::int32_t>(drawn.terrain.size())};
  for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
    const TextureMap& map = own.*map_fields[slot].member;
    if (drawn.textures[slot] != nullptr) {
      data.places[slot] = {uv_transform_of(map), flag(map.uv_set == 1)};
    }
  }
  for (std::size_t i = 0; i < drawn.terrain.size(); ++i) data.layers[i] = {drawn.terrain[i]};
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
    maps |= flag(is_read && drawn.textures[slot] != nullptr, 1u << slot);
  }
  features |= flag(!is_shadow && is_solid && !geometry.normals.empty(), has_normals) |
              flag(shines && !geometry.tangents.empty(), has_tangents) |
              flag(maps != 0 && !geometry.uvs[0].empty(), has_uvs) |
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
