// The terms of render/shading/material_model.hpp, which explains them, for a vector of fragments.

#if defined(SPINNEY_CPU_BRDF_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINNEY_CPU_BRDF_INL
#undef SPINNEY_CPU_BRDF_INL
#else
#define SPINNEY_CPU_BRDF_INL
#endif

#include "core/affine.hpp"
#include "render/cpu/shade/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

HWY_INLINE Float ggx(const Float3& normal, const Float3& to_eye, const Float3& half,
                     Float light_cosine, Float roughness) {
  const Float one = splat(1.0f);
  const Float eye_cosine = hn::Max(hn::Abs(dot(normal, to_eye)), splat(1e-4f));
  const Float alpha = roughness * roughness;
  const Float alpha2 = alpha * alpha;

  const Float3 off_axis = cross(normal, half);
  const Float sine2 = dot(off_axis, off_axis);
  const Float spread = hn::MulAdd(alpha2, one - sine2, sine2);
  const Float masking =
      hn::MulAdd(light_cosine, hn::Sqrt(mix(eye_cosine * eye_cosine, one, alpha2)),
                 eye_cosine * hn::Sqrt(mix(light_cosine * light_cosine, one, alpha2)));
  return alpha2 / (splat(2 * pi_f) * spread * spread * masking);
}

HWY_INLINE Float schlick(Float cosine) {
  const Float grazing = splat(1.0f) - saturate(cosine);
  return (grazing * grazing) * (grazing * grazing) * grazing;
}

/// Finds what a directional, point or spot light sends to the packet, with point and spot lights
/// falling off as KHR_lights_punctual recommends or as three.js's do. Returns false if that is
/// nothing in every lane.
HWY_INLINE bool find_incident(const DrawLight& light, bool is_shadowed, const Packet& packet,
                              Float3& to_light, Float3& illuminance) {
  Float share = is_shadowed ? packet.unshadowed : splat(1.0f);
  to_light = splat(light.axis);
  if (light.type != LightType::directional) {
    const Float3 offset = splat(light.position) - packet.position;
    const Float squared_distance = dot(offset, offset) + splat(min_squared_distance);
    const Float share_of_range = squared_distance * splat(1 / (light.range * light.range));
    to_light = normalize(offset);
    const Float cone = saturate(dot(to_light, splat(light.axis)) * splat(light.cone_scale) +
                                splat(light.cone_offset));
    const Float window = saturate(splat(1.0f) - share_of_range * share_of_range);
    if (light.falloff == Falloff::three_js) share = share * window * (splat(3.0f) - cone - cone);
    share = share * window * cone * cone /
            (light.decay == 2 ? squared_distance
                              : exp2(log2(squared_distance) * splat(light.decay / 2)));
  }
  illuminance = splat(light.intensity) * share;
  return any(share > splat(0.0f));
}

HWY_INLINE bool is_diffuse(const DrawLight& light) {
  return light.type == LightType::ambient || light.type == LightType::hemisphere;
}

/// Of an ambient or hemisphere light: irradiance over π.
HWY_INLINE Float3 diffuse_radiance(const DrawLight& light, const Float3& normal) {
  const Float3 sky = splat(light.intensity / pi_f);
  const Float3 ground =
      light.type == LightType::hemisphere ? splat(light.ground_intensity / pi_f) : sky;
  return mix(ground, sky, hn::MulAdd(dot(normal, splat(light.axis)), splat(0.5f), splat(0.5f)));
}

/// Of a white environment, one bounce reflects F0 × scale + F90 × bias.
struct Reflectance {
  Float scale;
  Float bias;
};

struct Scattering {
  Float single;
  Float multiple;
};

HWY_INLINE Scattering scattering_of(Float f0, Float f90, const Reflectance& reflectance) {
  const Float one = splat(1.0f);
  const Float single = hn::MulAdd(f0, reflectance.scale, f90 * reflectance.bias);
  const Float mean_fresnel = mix(hn::Min(f0, one), f90, splat(1.0f / 21));
  const Float kept = (one - reflectance.scale - reflectance.bias) * mean_fresnel;
  return {single, single * kept / (one - kept)};
}

// Look-ups (environment_light.cpp). Those of an environment expect the pass to have one.

Reflectance look_up_reflectance(Float eye_cosine, Float roughness);
/// What a white sheen reflects of a white environment.
Float look_up_sheen_albedo(Float cosine, Float roughness);
Float3 look_up_reflection(const Setup& setup, const Float3& normal, const Float3& to_eye,
                          Float roughness);
/// Irradiance over π.
Float3 look_up_diffuse(const Setup& setup, const Float3& normal);

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
