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
  const Float eye_cosine = hn::Max(hn::Abs(fused_dot(normal, to_eye)), splat(1e-4f));
  const Float alpha = roughness * roughness;
  const Float alpha2 = alpha * alpha;

  const Float3 off_axis = cross(normal, half);
  const Float sine2 = fused_dot(off_axis, off_axis);
  const Float spread = hn::MulAdd(alpha2, one - sine2, sine2);
  const Float masking =
      hn::MulAdd(light_cosine, rough_root(mix(eye_cosine * eye_cosine, one, alpha2)),
                 eye_cosine * rough_root(mix(light_cosine * light_cosine, one, alpha2)));
  return alpha2 * rough_inverse(splat(2 * pi_f) * spread * spread * masking);
}

/// GGX's widths, by the tangent.
struct Alphas {
  Float along;
  Float across;
};

HWY_INLINE Float anisotropic_ggx(const Float3& normal, const Float3& tangent, const Float3& to_eye,
                                 const Float3& to_light, const Float3& half, const Alphas& alphas) {
  const Float3 bitangent = cross(normal, tangent);
  const Float eye_cosine = hn::Max(hn::Abs(dot(normal, to_eye)), splat(1e-4f));
  const Float light_cosine = saturate(dot(normal, to_light));
  const Float3 facet = {dot(tangent, half) / alphas.along, dot(bitangent, half) / alphas.across,
                        dot(normal, half)};
  const Float3 eye = {dot(tangent, to_eye) * alphas.along, dot(bitangent, to_eye) * alphas.across,
                      eye_cosine};
  const Float3 light = {dot(tangent, to_light) * alphas.along,
                        dot(bitangent, to_light) * alphas.across, light_cosine};
  const Float spread = hn::Max(dot(facet, facet), splat(1.0f));
  const Float masking =
      hn::Max(light_cosine * length(eye) + eye_cosine * length(light), splat(1e-12f));
  return splat(0.5f / pi_f) / (alphas.along * alphas.across * spread * spread * masking);
}

HWY_INLINE Float3 perpendicular_to(const Float3& normal) {
  return normalize(cross(
      normal, select(hn::Abs(normal.x) < splat(0.7f), splat(Vec3(1, 0, 0)), splat(Vec3(0, 1, 0)))));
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
  return {single, single * kept * rough_inverse(one - kept)};
}

struct ColorScattering {
  Float3 single;
  Float3 multiple;
};

HWY_INLINE ColorScattering color_scattering(const Float3& f0, Float f90,
                                            const Reflectance& reflectance) {
  const Scattering red = scattering_of(f0.x, f90, reflectance);
  const Scattering green = scattering_of(f0.y, f90, reflectance);
  const Scattering blue = scattering_of(f0.z, f90, reflectance);
  return {{red.single, green.single, blue.single}, {red.multiple, green.multiple, blue.multiple}};
}

/// The core's split sum at one fragment.
struct SplitSum {
  ColorScattering metal;
  ColorScattering dielectric;

  /// The share of light from all around that the dielectric lets in.
  [[nodiscard]] HWY_INLINE Float entering() const {
    return splat(1.0f) - largest(dielectric.single + dielectric.multiple);
  }

  [[nodiscard]] HWY_INLINE Float3 reflect(const Float3& diffuse_color, Float metallic,
                                          const Float3& sharp, const Float3& diffuse) const {
    const Float3 under = dielectric.multiple + diffuse_color * entering();
    return mix(dielectric.single, metal.single, metallic) * sharp +
           mix(under, metal.multiple, metallic) * diffuse;
  }
};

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
