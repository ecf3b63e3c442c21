// The material model, in the part of C++ that is also GLSL. The Vulkan shaders and scalar callers
// compile this file, and the CPU's vector kernels are tested against it.
//
// The core is glTF 2.0's Appendix B: GGX with height-correlated masking, over a Lambertian base.
// The KHR_materials extensions stack a sheen and a clear coat on it. Vectors are unit, and point
// away from the surface.

#ifdef __cplusplus
#pragma once

#include "core/affine.hpp"
#include "render/shading/constants.hpp"
#include "render/shading/glsl.hpp"
#include "spinney/assets/material.hpp"

namespace spinney::glsl {
#endif

/// A `Material` at one point, with its maps multiplied in.
struct MaterialFactors {
  vec3 base_color;
  float metallic;
  vec3 specular_color;  ///< For a dielectric, times what its index of refraction reflects.
  float specular;
  vec3 ambient_color;
  float shininess;
  vec3 sheen_color;
  float sheen_roughness;
  float roughness;
  float clearcoat;
  float clearcoat_roughness;
  float transmission;
};

/// Which parts of the model a material has. A shader's compiler removes the rest.
struct Lobes {
  bool is_blinn_phong;
  bool has_sheen;
};

struct Bsdf {
  MaterialFactors factors;
  Lobes lobes;
  vec3 normal;
  vec3 coat_normal;
  vec3 to_eye;
  vec3 f0;  ///< Of the dielectric. For Blinn-Phong, the peak of the highlight.
  float f90;
  float sheen_albedo;
};

/// Of a white environment, what leaves after one bounce between microfacets, and what after more.
struct Scattering {
  vec3 single;
  vec3 multiple;
};

/// From the baked tables: GGX's scale and bias for the split sum, and the albedo of a sheen.
vec3 look_up_reflectance(float cosine, float roughness);

#ifdef __cplusplus
[[nodiscard]] MaterialFactors factors_of(const Material& material);
#endif

inline float saturate(float value) { return clamp(value, 0.0f, 1.0f); }
inline vec3 saturate(vec3 value) { return clamp(value, 0.0f, 1.0f); }
inline float largest(vec3 value) { return max(value.x, max(value.y, value.z)); }

/// Zero stays zero, and lengths of any size survive the squaring.
inline vec3 unit(vec3 vector) {
  vector /= max(largest(abs(vector)), 1e-30f);
  return vector / sqrt(max(dot(vector, vector), 1e-30f));
}

inline Bsdf bsdf_of(MaterialFactors factors, Lobes lobes, vec3 normal, vec3 coat_normal,
                    vec3 to_eye) {
  factors.roughness = clamp(factors.roughness, min_roughness, 1.0f);
  factors.clearcoat_roughness = clamp(factors.clearcoat_roughness, min_roughness, 1.0f);
  factors.sheen_roughness = clamp(factors.sheen_roughness, min_sheen_roughness, 1.0f);
  const vec3 f0 = lobes.is_blinn_phong ? factors.specular_color
                                       : saturate(factors.specular_color) * factors.specular;
  const float sheen_albedo =
      lobes.has_sheen ? look_up_reflectance(dot(normal, to_eye), factors.sheen_roughness).z : 0.0f;
  const Bsdf bsdf = {factors, lobes, normal,           coat_normal,
                     to_eye,  f0,    factors.specular, sheen_albedo};
  return bsdf;
}

/// The distribution times the visibility: the specular BRDF without its Fresnel term.
inline float ggx(vec3 normal, vec3 to_eye, vec3 halfway, float light_cosine, float roughness) {
  const float eye_cosine = max(abs(dot(normal, to_eye)), 1e-4f);
  const float alpha2 = roughness * roughness * roughness * roughness;
  // The sine comes from a cross product: 1 - cosine² has no digits left in a sharp highlight.
  const vec3 off_axis = cross(normal, halfway);
  const float spread = mix(dot(off_axis, off_axis), 1.0f, alpha2);
  const float masking = light_cosine * sqrt(mix(eye_cosine * eye_cosine, 1.0f, alpha2)) +
                        eye_cosine * sqrt(mix(light_cosine * light_cosine, 1.0f, alpha2));
  return alpha2 / (2 * pi_f * spread * spread * masking);
}

/// How far reflectance has gone from F0 to F90.
inline float schlick(float cosine) {
  const float grazing = 1 - saturate(cosine);
  return grazing * grazing * grazing * grazing * grazing;
}

/// Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF", 2017, with the visibility of
/// Neubelt and Pettineo.
inline float sheen_lobe(Bsdf bsdf, vec3 halfway, float light_cosine) {
  const float exponent = 1 / (bsdf.factors.sheen_roughness * bsdf.factors.sheen_roughness);
  const vec3 off_axis = cross(bsdf.normal, halfway);
  const float eye_cosine = clamp(dot(bsdf.normal, bsdf.to_eye), 1e-4f, 1.0f);
  return (exponent + 2) / (2 * pi_f) * pow(dot(off_axis, off_axis) + 1e-12f, exponent / 2) *
         saturate(0.25f / (light_cosine + eye_cosine - light_cosine * eye_cosine));
}

/// Fdez-Agüera, "A Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting", 2019.
inline Scattering scattering_of(Bsdf bsdf, vec3 f0, float f90) {
  const vec3 table = look_up_reflectance(dot(bsdf.normal, bsdf.to_eye), bsdf.factors.roughness);
  const vec3 single = f0 * table.x + f90 * table.y;
  const vec3 kept = (1 - table.x - table.y) * mix(min(f0, 1.0f), vec3(f90), 1.0f / 21);
  const Scattering scattering = {single, single * kept / (1.0f - kept)};
  return scattering;
}

inline vec3 diffuse_color(Bsdf bsdf) {
  return bsdf.factors.base_color * (1 - bsdf.factors.transmission);
}

/// The BRDF of all that is under the coat, times the light's cosine.
inline vec3 reflect_direct(Bsdf bsdf, vec3 to_light) {
  const vec3 halfway = unit(bsdf.to_eye + to_light);
  const float cosine = saturate(dot(bsdf.normal, to_light));
  if (bsdf.lobes.is_blinn_phong) {
    const float highlight =
        pow(clamp(dot(bsdf.normal, halfway), 1e-6f, 1.0f), bsdf.factors.shininess);
    return (bsdf.factors.base_color + bsdf.f0 * highlight) * cosine / pi_f;
  }
  const float grazing = schlick(dot(bsdf.to_eye, halfway));
  const float specular = ggx(bsdf.normal, bsdf.to_eye, halfway, cosine, bsdf.factors.roughness);
  const vec3 fresnel = mix(bsdf.f0, vec3(bsdf.f90), grazing);
  const vec3 dielectric = fresnel * specular + diffuse_color(bsdf) * (1 - largest(fresnel)) / pi_f;
  const vec3 metal = mix(bsdf.factors.base_color, vec3(1), grazing) * specular;
  const vec3 core = mix(dielectric, metal, bsdf.factors.metallic);
  if (!bsdf.lobes.has_sheen) return core * cosine;
  const vec3 sheen = bsdf.factors.sheen_color;
  const float albedo =
      max(bsdf.sheen_albedo, look_up_reflectance(cosine, bsdf.factors.sheen_roughness).z);
  return (core * (1 - largest(sheen) * albedo) + sheen * sheen_lobe(bsdf, halfway, cosine)) *
         cosine;
}

/// Likewise for the coat alone.
inline float coat_reflect_direct(Bsdf bsdf, vec3 to_light) {
  const vec3 halfway = unit(bsdf.to_eye + to_light);
  const float cosine = saturate(dot(bsdf.coat_normal, to_light));
  return ggx(bsdf.coat_normal, bsdf.to_eye, halfway, cosine, bsdf.factors.clearcoat_roughness) *
         mix(dielectric_reflectance, 1.0f, schlick(dot(bsdf.to_eye, halfway))) * cosine;
}

/// `diffuse` is irradiance over π, here and below, and `core` is what the core makes of that light.
inline vec3 under_sheen(Bsdf bsdf, vec3 diffuse, vec3 core) {
  const vec3 sheen = bsdf.factors.sheen_color * bsdf.sheen_albedo;
  return core * (1 - largest(sheen)) + sheen * diffuse;
}

/// For an ambient or hemisphere light, which has no highlight.
inline vec3 reflect_ambient(Bsdf bsdf, vec3 diffuse) {
  const vec3 finish =
      bsdf.lobes.is_blinn_phong ? bsdf.factors.ambient_color : vec3(1 - bsdf.factors.metallic);
  return under_sheen(bsdf, diffuse, diffuse_color(bsdf) * diffuse * finish);
}

/// A Blinn-Phong highlight is taken for the GGX lobe of the same width.
inline float environment_roughness(Bsdf bsdf) {
  return bsdf.lobes.is_blinn_phong ? sqrt(sqrt(2 / (bsdf.factors.shininess + 2)))
                                   : bsdf.factors.roughness;
}

/// The split sum. `sharp` is the environment, prefiltered for `environment_roughness`. Metal and
/// dielectric each conserve energy, and so does any mixture of the two.
inline vec3 reflect_environment(Bsdf bsdf, vec3 sharp, vec3 diffuse) {
  if (bsdf.lobes.is_blinn_phong) {
    return bsdf.factors.base_color * diffuse + bsdf.f0 * sharp * (8 / (bsdf.factors.shininess + 8));
  }
  const Scattering metal = scattering_of(bsdf, bsdf.factors.base_color, 1.0f);
  const Scattering dielectric = scattering_of(bsdf, bsdf.f0, bsdf.f90);
  const vec3 under = dielectric.multiple +
                     diffuse_color(bsdf) * (1 - largest(dielectric.single + dielectric.multiple));
  return under_sheen(bsdf, diffuse,
                     mix(dielectric.single, metal.single, bsdf.factors.metallic) * sharp +
                         mix(under, metal.multiple, bsdf.factors.metallic) * diffuse);
}

/// The share of the light from behind that comes through, before any absorption.
inline vec3 transmit(Bsdf bsdf) {
  const Scattering reflected = scattering_of(bsdf, vec3(largest(bsdf.f0)), bsdf.f90);
  return bsdf.factors.base_color * (1.0f - reflected.single - reflected.multiple) *
         bsdf.factors.transmission * (1 - bsdf.factors.metallic);
}

/// The share of light from all around that the coat sends toward the eye.
inline float coat_albedo(Bsdf bsdf) {
  const vec3 table =
      look_up_reflectance(dot(bsdf.coat_normal, bsdf.to_eye), bsdf.factors.clearcoat_roughness);
  return dielectric_reflectance * table.x + table.y;
}

/// The coat dims all that is under it, emission too.
inline vec3 with_coat(Bsdf bsdf, vec3 under, vec3 coat) {
  return under * (1 - bsdf.factors.clearcoat * coat_albedo(bsdf)) + coat * bsdf.factors.clearcoat;
}

#ifdef __cplusplus
}  // namespace spinney::glsl
#endif
