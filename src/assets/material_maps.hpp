#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "assets/asset_layout.hpp"
#include "geometry/tangents.hpp"
#include "spinney/assets/material.hpp"
#include "spinney/assets/texture.hpp"

namespace spinney {

inline constexpr int max_anisotropy = 16;

/// The slots before the layers'.
inline constexpr std::size_t core_slot_count = specular_slot;

struct MapField {
  TextureMap Material::* member;
  std::string_view name;
};

inline constexpr std::array<MapField, map_slot_count> map_fields = {{
    {&Material::base_color_map, "base_color_map"},
    {&Material::metallic_roughness_map, "metallic_roughness_map"},
    {&Material::normal_map, "normal_map"},
    {&Material::occlusion_map, "occlusion_map"},
    {&Material::emissive_map, "emissive_map"},
    {&Material::specular_map, "specular_map"},
    {&Material::specular_color_map, "specular_color_map"},
    {&Material::clearcoat_map, "clearcoat_map"},
    {&Material::clearcoat_roughness_map, "clearcoat_roughness_map"},
    {&Material::clearcoat_normal_map, "clearcoat_normal_map"},
    {&Material::sheen_color_map, "sheen_color_map"},
    {&Material::sheen_roughness_map, "sheen_roughness_map"},
    {&Material::transmission_map, "transmission_map"},
    {&Material::thickness_map, "thickness_map"},
    {&Material::iridescence_map, "iridescence_map"},
    {&Material::iridescence_thickness_map, "iridescence_thickness_map"},
    {&Material::anisotropy_map, "anisotropy_map"},
    {&Material::diffuse_transmission_map, "diffuse_transmission_map"},
    {&Material::diffuse_transmission_color_map, "diffuse_transmission_color_map"},
}};

[[nodiscard]] inline ColorSpace color_space_of(MapSlot slot) {
  const bool is_color = slot == base_color_slot || slot == emissive_slot ||
                        slot == specular_color_slot || slot == sheen_color_slot ||
                        slot == diffuse_transmission_color_slot;
  return is_color ? ColorSpace::srgb : ColorSpace::linear;
}

/// From a geometry's texture coordinates to the picture's.
[[nodiscard]] inline glm::mat3x2 uv_transform_of(const TextureMap& map) {
  const auto cosine = static_cast<float>(std::cos(map.rotation.in_radians()));
  const auto sine = static_cast<float>(std::sin(map.rotation.in_radians()));
  return {Vec2(cosine, -sine) * map.scale.x, Vec2(sine, cosine) * map.scale.y, map.offset};
}

[[nodiscard]] inline UvMapping uv_mapping_of(const TextureMap& map) {
  return {map.uv_set, glm::mat2(uv_transform_of(map))};
}

/// Of the GGX lobe that is as wide as Blinn's highlight, and the other way round.
[[nodiscard]] inline float roughness_of_shininess(float shininess) {
  return std::sqrt(std::sqrt(2 / (shininess + 2)));
}
[[nodiscard]] inline float shininess_of_roughness(float roughness) {
  return 2 / std::pow(std::max(roughness, 0.2f), 4.0f) - 2;
}

[[nodiscard]] inline bool is_physical(const Material& material) {
  return material.shading == Shading::metallic_roughness ||
         material.shading == Shading::specular_glossiness;
}

[[nodiscard]] inline bool is_transmissive(const Material& material) {
  return is_physical(material) && material.transmission > 0;
}

[[nodiscard]] inline bool is_anisotropic(const Material& material) {
  return is_physical(material) && material.anisotropy > 0;
}

/// Whether it needs more than the core of glTF's model.
[[nodiscard]] inline bool is_layered(const Material& material) {
  if (material.shading == Shading::blinn_phong) return true;
  return is_physical(material) &&
         (material.shading == Shading::specular_glossiness || material.ior != 1.5f ||
          material.specular != 1 || material.specular_color != Color{1, 1, 1} ||
          material.specular_map.texture || material.specular_color_map.texture ||
          material.clearcoat > 0 || material.sheen_color != Color() || material.transmission > 0 ||
          material.iridescence > 0 || material.anisotropy > 0 || material.diffuse_transmission > 0);
}

}  // namespace spinney
