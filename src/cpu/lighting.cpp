// Punctual lights on the BRDF of glTF 2.0's Appendix B: GGX with height-correlated masking, over a
// Lambertian base that gets what Fresnel reflection leaves.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/lighting.cpp"
#include <hwy/foreach_target.h>

#include "core/affine.hpp"
#include "cpu/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// The BRDF times the cosine of the light's angle. Both vectors are unit and point away from the
/// surface.
HWY_INLINE Float3 reflected(const Packet& surface, const Float3& to_eye, const Float3& to_light) {
  const Float one = splat(1.0f);
  const Float3 half = normalize(to_eye + to_light);
  const Float light_cosine = saturate(dot(surface.normal, to_light));
  const Float eye_cosine = hn::Max(hn::Abs(dot(surface.normal, to_eye)), splat(1e-4f));
  const Float alpha = surface.roughness * surface.roughness;
  const Float alpha2 = alpha * alpha;

  // The sine comes from a cross product: 1 - cosine² has no digits left in a sharp highlight.
  const Float3 off_axis = cross(surface.normal, half);
  const Float sine2 = dot(off_axis, off_axis);
  const Float spread = hn::MulAdd(alpha2, one - sine2, sine2);
  const Float masking =
      hn::MulAdd(light_cosine, hn::Sqrt(mix(eye_cosine * eye_cosine, one, alpha2)),
                 eye_cosine * hn::Sqrt(mix(light_cosine * light_cosine, one, alpha2)));
  const Float specular = alpha2 / (splat(2 * pi_f) * spread * spread * masking);

  const Float grazing = one - saturate(dot(to_eye, half));
  const Float schlick = (grazing * grazing) * (grazing * grazing) * grazing;
  const Float3 metal = mix(surface.base_color, all_three(one), schlick) * specular;
  const Float3 dielectric = mix(surface.base_color * splat(1 / pi_f), all_three(specular),
                                mix(splat(dielectric_reflectance), one, schlick));
  return mix(dielectric, metal, surface.metallic) * light_cosine;
}

/// What is left of a point or spot light, as KHR_lights_punctual recommends.
HWY_INLINE Float falloff(const DrawLight& light, const Float3& to_light, Float squared_distance) {
  const Float share_of_range = squared_distance * splat(1 / (light.range * light.range));
  const Float window = saturate(splat(1.0f) - share_of_range * share_of_range);
  const Float cone = saturate(dot(to_light, splat(light.axis)) * splat(light.cone_scale) +
                              splat(light.cone_offset));
  return window * cone * cone / squared_distance;
}

void add_diffuse_light(const DrawLight& light, Run run) {
  const Float3 sky = splat(light.intensity / pi_f);
  const Float3 ground =
      light.type == LightType::hemisphere ? splat(light.ground_intensity / pi_f) : sky;
  for (Packet& packet : run) {
    const Float upward =
        hn::MulAdd(dot(packet.normal, splat(light.axis)), splat(0.5f), splat(0.5f));
    const Float3 diffuse = packet.base_color * ((splat(1.0f) - packet.metallic) * packet.occlusion);
    packet.radiance = mul_add(diffuse, mix(ground, sky, upward), packet.radiance);
  }
}

}  // namespace

void add_light(const Lens& lens, const DrawLight& light, bool is_shadowed, Run run) {
  if (light.type == LightType::ambient || light.type == LightType::hemisphere) {
    add_diffuse_light(light, run);
    return;
  }
  for (Packet& packet : run) {
    Float3 to_light = splat(light.axis);
    Float3 illuminance = splat(light.intensity);
    if (is_shadowed) {
      if (!any(packet.unshadowed > splat(0.0f))) continue;
      illuminance = illuminance * packet.unshadowed;
    }
    if (light.type != LightType::directional) {
      const Float3 offset = splat(light.position) - packet.position;
      to_light = normalize(offset);
      const Float share = falloff(light, to_light, dot(offset, offset) + splat(1e-12f));
      if (!any(share > splat(0.0f))) continue;
      illuminance = illuminance * share;
    }
    packet.radiance = mul_add(reflected(packet, toward_eye(lens, packet), to_light), illuminance,
                              packet.radiance);
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
