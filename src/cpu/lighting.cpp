// Punctual lights on the BRDF of glTF 2.0's Appendix B: GGX with height-correlated masking, over a
// Lambertian base that gets what Fresnel reflection leaves.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/lighting.cpp"
#include <hwy/foreach_target.h>

#include "cpu/brdf-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// The BRDF times the cosine of the light's angle. Both vectors are unit and point away from the
/// surface.
HWY_INLINE Float3 reflected(const Packet& surface, const Float3& to_eye, const Float3& to_light) {
  const Float one = splat(1.0f);
  const Float3 half = normalize(to_eye + to_light);
  const Float light_cosine = saturate(dot(surface.normal, to_light));
  const Float specular = ggx(surface.normal, to_eye, half, light_cosine, surface.roughness);
  const Float grazing = schlick(dot(to_eye, half));
  const Float3 metal = mix(surface.base_color, all_three(one), grazing) * specular;
  const Float3 dielectric = mix(surface.base_color * splat(1 / pi_f), all_three(specular),
                                mix(splat(dielectric_reflectance), one, grazing));
  return mix(dielectric, metal, surface.metallic) * light_cosine;
}

void add_diffuse_light(const DrawLight& light, Run run) {
  for (Packet& packet : run) {
    const Float3 diffuse = packet.base_color * ((splat(1.0f) - packet.metallic) * packet.occlusion);
    packet.radiance = mul_add(diffuse, diffuse_radiance(light, packet.normal), packet.radiance);
  }
}

}  // namespace

void add_light(const Lens& lens, const DrawLight& light, bool is_shadowed, Run run) {
  if (is_diffuse(light)) {
    add_diffuse_light(light, run);
    return;
  }
  for (Packet& packet : run) {
    Float3 to_light;
    Float3 illuminance;
    if (!find_incident(light, is_shadowed, packet, to_light, illuminance)) continue;
    packet.radiance = mul_add(reflected(packet, toward_eye(lens, packet), to_light), illuminance,
                              packet.radiance);
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
