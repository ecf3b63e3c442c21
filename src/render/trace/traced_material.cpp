#include "render/trace/traced_material.hpp"

namespace spinney::trace {

glsl::Bsdf traced_bsdf_of(const glsl::MaterialFactors& factors, glsl::Lobes lobes,
                          const Vec3& normal, const Vec3& coat_normal, const Vec3& tangent,
                          const Vec3& to_eye) {
  constexpr float least_roughness = 0.012f;  // A mirror then blurs by a hundredth of a degree.
  glsl::Bsdf bsdf = bsdf_of(factors, lobes, normal, coat_normal, tangent, to_eye);
  bsdf.factors.roughness = std::clamp(factors.roughness, least_roughness, 1.0f);
  bsdf.factors.clearcoat_roughness = std::clamp(factors.clearcoat_roughness, least_roughness, 1.0f);
  return bsdf;
}

TracedMaterial::TracedMaterial(const DrawMaterial& source, const Look& look)
    : given(source.material),
      terrain(source.terrain),
      alpha_cutoff(source.alpha_cutoff),
      is_leaves(source.is_leaves),
      emission(given->shading == Shading::unlit ? Vec3(look.unlit_white)
                                                : look.emission_of(*given)) {
  glsl::MaterialFactors factors = glsl::factors_of(*given);
  const glsl::Lobes lobes = glsl::lobes_of(*given);
  if (!is_physical(*given)) factors.clearcoat = 0;
  if (!terrain.empty()) {
    factors.base_color = Vec3(1);
    factors.metallic = 0;
    uv_set_count = 2;
  }
  const Vec3 up(0, 0, 1);
  bsdf = traced_bsdf_of(factors, lobes, up, up, Vec3(1, 0, 0), up);
  varies = lobes.has_sheen || lobes.is_iridescent || lobes.is_anisotropic;
  if (given->attenuation_distance) {
    absorption = -glm::log(glm::clamp(to_vector(given->attenuation_color), 1e-30f, 1.0f)) /
                 static_cast<float>(given->attenuation_distance->in_meters());
  }
  for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
    if (source.textures[slot] == nullptr) continue;
    maps_.emplace_back(given->*map_fields[slot].member, *source.textures[slot]);
    uv_set_count = std::max(uv_set_count, maps_.back().uv_set() + 1);
    varies |= slot != base_color_slot && terrain.empty() && given->shading != Shading::unlit;
    map_numbers_[slot] = static_cast<std::uint8_t>(maps_.size());
  }
}

}  // namespace spinney::trace
