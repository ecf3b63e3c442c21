#include "render/shading/material_model.hpp"

#include "assets/baked/tables.hpp"
#include "assets/material_maps.hpp"
#include "core/srgb.hpp"

namespace spinney::glsl {

vec3 look_up_reflectance(float cosine, float roughness) {
  const Vec2 place = Vec2(saturate(cosine), saturate(roughness)) * float{reflectance_side - 1};
  const glm::uvec2 first = glm::min(glm::uvec2(place), reflectance_side - 2u);
  const Vec2 share = place - Vec2(first);
  const auto entry = [&](unsigned right, unsigned down) {
    const std::size_t index = (first.y + down) * reflectance_side + first.x + right;
    const std::uint32_t pair = baked::reflectance_table()[index];
    return Vec3(pair & 0xffff, pair >> 16, baked::sheen_table()[index]) / 65535.0f;
  };
  return mix(mix(entry(0, 0), entry(1, 0), share.x), mix(entry(0, 1), entry(1, 1), share.x),
             share.y);
}

MaterialFactors factors_of(const Material& material) {
  const bool has_ior = material.shading == Shading::metallic_roughness;
  const bool has_layers = is_physical(material);
  const float ratio = has_ior ? (material.ior - 1) / (material.ior + 1) : 1;
  return {to_vector(material.base_color),
          material.shading == Shading::specular_glossiness ? 0 : material.metallic,
          to_vector(material.specular_color) * ratio * ratio,
          material.specular,
          to_vector(material.ambient_color),
          material.shininess,
          min(to_vector(material.sheen_color), 1.0f),
          material.sheen_roughness,
          material.roughness,
          material.clearcoat,
          material.clearcoat_roughness,
          has_layers ? material.transmission : 0,
          min(to_vector(material.diffuse_transmission_color), 1.0f),
          has_layers ? material.diffuse_transmission : 0,
          has_layers ? material.iridescence : 0,
          material.iridescence_ior,
          material.iridescence_thickness_max,
          has_layers ? material.anisotropy : 0};
}

Lobes lobes_of(const Material& material) {
  return {.is_blinn_phong = material.shading == Shading::blinn_phong,
          .has_sheen = is_physical(material) && material.sheen_color != Color(),
          .is_iridescent = is_physical(material) && material.iridescence > 0,
          .is_anisotropic = is_anisotropic(material)};
}

}  // namespace spinney::glsl
