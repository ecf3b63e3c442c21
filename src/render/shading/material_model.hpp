// The material model, in the part of C++ that is also GLSL. The Vulkan shaders and scalar callers
// compile this file, and the CPU's vector kernels are tested against it.
//
// The core is glTF 2.0's Appendix B: GGX with height-correlated masking, over a Lambertian base.
// The KHR_materials extensions stretch its highlight, let its base pass light, and stack a thin
// film, a sheen and a clear coat on it. Vectors are unit, and point away from the surface.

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
  vec3 diffuse_transmission_color;
  float diffuse_transmission;
  float iridescence;
  float iridescence_ior;
  float iridescence_thickness;  ///< In nanometres.
  float anisotropy;
};

/// Which parts of the model a material has. A shader's compiler removes the rest.
struct Lobes {
  bool is_blinn_phong;
  bool has_sheen;
  bool is_iridescent;
  bool is_anisotropic;
};

struct Bsdf {
  MaterialFactors factors;
  Lobes lobes;
  vec3 normal;
  vec3 coat_normal;
  vec3 tangent;  ///< The way that anisotropy stretches highlights, at right angles to the normal.
  vec3 to_eye;
  vec3 f0;  ///< Of the dielectric. For Blinn-Phong, the peak of the highlight.
  vec3 metal_f0;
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
[[nodiscard]] Lobes lobes_of(const Material& material);
#endif

inline float saturate(float value) { return clamp(value, 0.0f, 1.0f); }
inline vec3 saturate(vec3 value) { return clamp(value, 0.0f, 1.0f); }
inline float largest(vec3 value) { return max(value.x, max(value.y, value.z)); }

/// Zero stays zero, and lengths of any size survive the squaring.
inline vec3 unit(vec3 vector) {
  vector /= max(largest(abs(vector)), 1e-30f);
  return vector / sqrt(max(dot(vector, vector), 1e-30f));
}

inline vec3 perpendicular_to(vec3 normal) {
  return unit(cross(normal, abs(normal.x) < 0.7f ? vec3(1, 0, 0) : vec3(0, 1, 0)));
}

/// How far reflectance has gone from F0 to F90.
inline float schlick(float cosine) {
  const float grazing = 1 - saturate(cosine);
  return grazing * grazing * grazing * grazing * grazing;
}

inline float film_wave(int peak, float path) {
  return film_weights[peak] * cos(2 * pi_f * film_frequencies[peak] * path) *
         exp(-film_dampings[peak] * path * path);
}

/// The colour of the fringe between two rays of white light, one `path` nanometres behind the
/// other.
inline vec3 film_fringe(float path) {
  path = min(path, max_film_path);
  return srgb_from_xyz *
         vec3(film_wave(0, path) + film_wave(3, path), film_wave(1, path), film_wave(2, path));
}

/// What a film reflects over a base that alone has `base_f0`: Airy's sum to its second order, as in
/// Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying
/// Iridescence", 2017, with the simplifications of KHR_materials_iridescence.
inline vec3 film_reflectance(vec3 base_f0, float ior, float thickness, float cosine) {
  const float inner_cosine = sqrt(1 - (1 - cosine * cosine) / (ior * ior));
  // Amplitudes head on, in which the step from the film to the base needs no index for the base.
  const float film = (ior - 1) / (ior + 1);
  const vec3 base = sqrt(clamp(base_f0, 0.0f, 0.9999f));
  const vec3 between = (base - film) / (1.0f - base * film);
  const float top = mix(film * film, 1.0f, schlick(cosine));
  const vec3 bottom = mix(between * between, vec3(1), schlick(inner_cosine));
  const vec3 escaping = (1 - top) * (1 - top) * bottom / max(1.0f - top * bottom, 1e-6f);
  // A denser base turns the phase by half a wave.
  const vec3 round_trip = sqrt(top * bottom) * (1.0f - 2.0f * step(vec3(0), between));
  const float path = 2 * ior * thickness * inner_cosine;
  const vec3 fringes = round_trip * (film_fringe(path) + round_trip * film_fringe(2 * path));
  return saturate(top + escaping + 2.0f * (escaping - (1 - top)) * fringes);
}

/// The F0 with which Schlick's curve gives the film's reflectance at the eye's cosine.
inline vec3 f0_under_film(MaterialFactors factors, vec3 f0, float f90, float eye_cosine) {
  const float cosine = clamp(eye_cosine, min_film_cosine, 1.0f);
  const float grazing = schlick(cosine);
  const vec3 reflected =
      film_reflectance(f0, factors.iridescence_ior, factors.iridescence_thickness, cosine);
  // Under a nanometre, there is no film.
  return mix(f0, saturate((reflected - f90 * grazing) / (1 - grazing)),
             factors.iridescence * saturate(factors.iridescence_thickness));
}

/// `tangent` is ignored unless the material is anisotropic.
inline Bsdf bsdf_of(MaterialFactors factors, Lobes lobes, vec3 normal, vec3 coat_normal,
                    vec3 tangent, vec3 to_eye) {
  factors.roughness = clamp(factors.roughness, min_roughness, 1.0f);
  factors.clearcoat_roughness = clamp(factors.clearcoat_roughness, min_roughness, 1.0f);
  factors.sheen_roughness = clamp(factors.sheen_roughness, min_sheen_roughness, 1.0f);
  vec3 f0 = lobes.is_blinn_phong ? factors.specular_color
                                 : saturate(factors.specular_color) * factors.specular;
  vec3 metal_f0 = factors.base_color;
  if (lobes.is_iridescent) {
    f0 = f0_under_film(factors, f0, factors.specular, dot(normal, to_eye));
    metal_f0 = f0_under_film(factors, metal_f0, 1.0f, dot(normal, to_eye));
  }
  const float sheen_albedo =
      lobes.has_sheen ? look_up_reflectance(dot(normal, to_eye), factors.sheen_roughness).z : 0.0f;
  const Bsdf bsdf = {factors, lobes, normal,   coat_normal,      tangent,
                     to_eye,  f0,    metal_f0, factors.specular, sheen_albedo};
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

/// GGX's widths along the tangent and across it.
inline vec2 ggx_alphas(Bsdf bsdf) {
  const float alpha = bsdf.factors.roughness * bsdf.factors.roughness;
  const float stretch = bsdf.lobes.is_anisotropic ? bsdf.factors.anisotropy : 0.0f;
  const vec2 alphas = {mix(alpha, 1.0f, stretch * stretch), alpha};
  return alphas;
}

/// As `ggx` for the layer under the coat, with the two widths of KHR_materials_anisotropy.
inline float specular_lobe(Bsdf bsdf, vec3 to_light, vec3 halfway) {
  const float light_cosine = saturate(dot(bsdf.normal, to_light));
  if (!bsdf.lobes.is_anisotropic) {
    return ggx(bsdf.normal, bsdf.to_eye, halfway, light_cosine, bsdf.factors.roughness);
  }
  const vec2 alphas = ggx_alphas(bsdf);
  const vec3 along = bsdf.tangent;
  const vec3 across = cross(bsdf.normal, along);
  const float eye_cosine = max(abs(dot(bsdf.normal, bsdf.to_eye)), 1e-4f);
  const vec3 facet = vec3(dot(along, halfway) / alphas.x, dot(across, halfway) / alphas.y,
                          dot(bsdf.normal, halfway));
  const vec3 eye =
      vec3(dot(along, bsdf.to_eye) * alphas.x, dot(across, bsdf.to_eye) * alphas.y, eye_cosine);
  const vec3 light =
      vec3(dot(along, to_light) * alphas.x, dot(across, to_light) * alphas.y, light_cosine);
  // It is 1 or more, unless there is no halfway vector.
  const float spread = max(dot(facet, facet), 1.0f);
  const float masking = max(light_cosine * length(eye) + eye_cosine * length(light), 1e-12f);
  return 1 / (2 * pi_f * alphas.x * alphas.y * spread * spread * masking);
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
  return bsdf.factors.base_color * (1 - bsdf.factors.transmission) *
         (1 - bsdf.factors.diffuse_transmission);
}

/// What the base passes to its other side, before Fresnel's term and metalness.
inline vec3 diffuse_transmission_color(Bsdf bsdf) {
  return bsdf.factors.diffuse_transmission_color * (1 - bsdf.factors.transmission) *
         bsdf.factors.diffuse_transmission;
}

/// The share of a light at this cosine that the sheen leaves to the layers under it.
inline float share_under_sheen(Bsdf bsdf, float light_cosine) {
  if (!bsdf.lobes.has_sheen) return 1.0f;
  const float albedo =
      max(bsdf.sheen_albedo, look_up_reflectance(light_cosine, bsdf.factors.sheen_roughness).z);
  return 1 - largest(bsdf.factors.sheen_color) * albedo;
}

/// For a light behind the surface. It loses what its mirror image in front would lose to the layers
/// over the base, so diffuse transmission moves energy between the sides and adds none.
inline vec3 transmit_direct(Bsdf bsdf, vec3 to_light) {
  const float cosine = saturate(-dot(bsdf.normal, to_light));
  const vec3 halfway = unit(bsdf.to_eye + to_light + bsdf.normal * (2 * cosine));
  const float fresnel = mix(largest(bsdf.f0), bsdf.f90, schlick(dot(bsdf.to_eye, halfway)));
  return diffuse_transmission_color(bsdf) * ((1 - fresnel) * (1 - bsdf.factors.metallic) *
                                             share_under_sheen(bsdf, cosine) * cosine / pi_f);
}

/// The BSDF of all that is under the coat, times the light's cosine. The light may be on either
/// side.
inline vec3 reflect_direct(Bsdf bsdf, vec3 to_light) {
  if (bsdf.factors.diffuse_transmission > 0 && dot(bsdf.normal, to_light) < 0) {
    return transmit_direct(bsdf, to_light);
  }
  const vec3 halfway = unit(bsdf.to_eye + to_light);
  const float cosine = saturate(dot(bsdf.normal, to_light));
  if (bsdf.lobes.is_blinn_phong) {
    const float highlight =
        pow(clamp(dot(bsdf.normal, halfway), 1e-6f, 1.0f), bsdf.factors.shininess);
    return (bsdf.factors.base_color + bsdf.f0 * highlight) * cosine / pi_f;
  }
  const float grazing = schlick(dot(bsdf.to_eye, halfway));
  const float specular = specular_lobe(bsdf, to_light, halfway);
  const vec3 fresnel = mix(bsdf.f0, vec3(bsdf.f90), grazing);
  const vec3 dielectric = fresnel * specular + diffuse_color(bsdf) * (1 - largest(fresnel)) / pi_f;
  const vec3 metal = mix(bsdf.metal_f0, vec3(1), grazing) * specular;
  const vec3 core = mix(dielectric, metal, bsdf.factors.metallic);
  if (!bsdf.lobes.has_sheen) return core * cosine;
  const vec3 sheen = bsdf.factors.sheen_color * sheen_lobe(bsdf, halfway, cosine);
  return (core * share_under_sheen(bsdf, cosine) + sheen) * cosine;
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

/// Likewise for what it sends to the other side, which is `behind`.
inline vec3 transmit_ambient(Bsdf bsdf, vec3 behind) {
  return under_sheen(bsdf, vec3(0),
                     diffuse_transmission_color(bsdf) * behind * (1 - bsdf.factors.metallic));
}

/// The normal to reflect an environment in. Grooves run across the tangent, so their facets'
/// normals fan out along it, and this one leans toward the facet that faces the eye. The share is
/// that of KHR_materials_anisotropy.
inline vec3 environment_normal(Bsdf bsdf) {
  if (!bsdf.lobes.is_anisotropic) return bsdf.normal;
  const vec3 groove = cross(bsdf.normal, bsdf.tangent);
  const vec3 facing = unit(bsdf.to_eye - groove * dot(groove, bsdf.to_eye));
  const float kept = 1 - bsdf.factors.anisotropy * (1 - bsdf.factors.roughness);
  return unit(mix(facing, bsdf.normal, kept * kept * kept * kept));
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
  const Scattering metal = scattering_of(bsdf, bsdf.metal_f0, 1.0f);
  const Scattering dielectric = scattering_of(bsdf, bsdf.f0, bsdf.f90);
  const vec3 under = dielectric.multiple +
                     diffuse_color(bsdf) * (1 - largest(dielectric.single + dielectric.multiple));
  return under_sheen(bsdf, diffuse,
                     mix(dielectric.single, metal.single, bsdf.factors.metallic) * sharp +
                         mix(under, metal.multiple, bsdf.factors.metallic) * diffuse);
}

/// What diffuse transmission adds to that, of the irradiance over π on the other side.
inline vec3 transmit_environment(Bsdf bsdf, vec3 behind) {
  const Scattering dielectric = scattering_of(bsdf, bsdf.f0, bsdf.f90);
  return transmit_ambient(bsdf, behind) * (1 - largest(dielectric.single + dielectric.multiple));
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
