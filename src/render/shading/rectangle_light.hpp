// How the rasterizers light by a rectangle, in the part of C++ that is also GLSL. The rectangle is
// taken for an environment that is black elsewhere, so the split sum needs only the share of each
// lobe that it covers.
//
// The diffuse share is Lambert's exact formula. A GGX lobe is taken for a stretched cosine, so the
// same formula serves: Heitz et al., "Real-Time Polygonal-Light Shading with Linearly Transformed
// Cosines", 2016. The stretch is in closed form here, in place of their fitted table.

#ifdef __cplusplus
#pragma once

#include "render/shading/material_model.hpp"

namespace spinney::glsl {
#endif

/// A convex polygon, from the point that it lights. Each of two cuts can add a corner to the four.
/// The corners' w is only padding, which an array needs.
struct Outline {
  vec4 corners[6];
  int count;
};

/// The part on the side that `up` points to.
inline Outline cut_at_horizon(Outline whole, vec3 up) {
  Outline part = whole;
  part.count = 0;
  for (int i = 0; i < whole.count; ++i) {
    const vec4 from = whole.corners[i];
    const vec4 to = whole.corners[(i + 1) % whole.count];
    const float from_height = dot(vec3(from), up);
    const float to_height = dot(vec3(to), up);
    if (from_height > 0 && part.count < 6) part.corners[part.count++] = from;
    if ((from_height > 0) != (to_height > 0) && part.count < 6) {
      part.corners[part.count++] = from + (to - from) * (from_height / (from_height - to_height));
    }
  }
  return part;
}

/// What a surface sees of a rectangle whose centre is at `way` from it.
inline Outline outline_above(vec3 way, vec3 half_width, vec3 half_height, vec3 normal) {
  // Only directions count, and squares of products must stay within the floats.
  const float scale = 1 / max(largest(abs(way) + abs(half_width) + abs(half_height)), 1e-30f);
  const vec4 middle = vec4(way * scale, 0);
  const vec4 across = vec4(half_width * scale, 0);
  const vec4 along = vec4(half_height * scale, 0);
  const Outline whole = {{middle - across - along, middle + across - along, middle + across + along,
                          middle - across + along, middle, middle},
                         4};
  return cut_at_horizon(whole, normal);
}

/// The form factor: the irradiance from an outline that is above the horizon, over π times its
/// radiance.
inline float cosine_share(Outline outline, vec3 normal) {
  float total = 0;
  for (int i = 0; i < outline.count; ++i) {
    const vec3 from = vec3(outline.corners[i]);
    const vec3 to = vec3(outline.corners[(i + 1) % outline.count]);
    // The difference keeps the digits of a short edge.
    const vec3 pole = cross(from, to - from);
    const float sine = sqrt(dot(pole, pole) + 1e-36f);
    total += atan(sine, dot(from, to)) * dot(pole, normal) / sine;
  }
  return saturate(abs(total) / (2 * pi_f));
}

/// The share of a GGX lobe that such an outline covers. `alphas` are along and across the tangent.
inline float lobe_share(Outline outline, vec3 normal, vec3 tangent, vec3 to_eye, vec2 alphas) {
  // A rough lobe leans toward the normal, and is twice as wide as the facets' until the horizon
  // holds it in. Both curves were fitted to the BRDF.
  const vec3 bitangent = cross(normal, tangent);
  const vec2 squares = alphas * alphas;
  const vec2 lean = vec2(dot(to_eye, tangent), dot(to_eye, bitangent)) * (1.0f - squares);
  const vec2 widths = 2.0f * alphas / sqrt(1.0f + 2.0f * squares);
  const float cosine = sqrt(max(1 - dot(lean, lean), min_lobe_cosine * min_lobe_cosine));

  // The mirror direction, and how it moves as a facet tilts each way.
  const vec3 peak = normal * cosine - tangent * lean.x - bitangent * lean.y;
  const vec3 first = (normal * lean.x + tangent * cosine) * widths.x;
  const vec3 second = (normal * lean.y + bitangent * cosine) * widths.y;
  const float inverse_volume = 1 / dot(cross(first, second), peak);
  const vec3 to_x = cross(second, peak) * inverse_volume;
  const vec3 to_y = cross(peak, first) * inverse_volume;
  const vec3 to_z = cross(first, second) * inverse_volume;
  for (int i = 0; i < outline.count; ++i) {
    const vec3 corner = vec3(outline.corners[i]);
    outline.corners[i] = vec4(dot(corner, to_x), dot(corner, to_y), dot(corner, to_z), 0);
  }

  // Only the part of the lobe above the surface counts, so a light that fills the sky has all.
  const vec2 rise = lean * widths;
  const float above = 0.5f + 0.5f * cosine / sqrt(dot(rise, rise) + cosine * cosine);
  const vec3 up = vec3(0, 0, 1);
  return saturate(cosine_share(cut_at_horizon(outline, up), up) / above);
}

/// Likewise without anisotropy.
inline float round_lobe_share(Outline outline, vec3 normal, vec3 to_eye, float roughness) {
  return lobe_share(outline, normal, perpendicular_to(normal), to_eye, vec2(roughness * roughness));
}

/// What all that is under the coat sends toward the eye, for each nit of the rectangle.
inline vec3 reflect_rectangle(Bsdf bsdf, vec3 way, vec3 half_width, vec3 half_height) {
  const Outline front = outline_above(way, half_width, half_height, bsdf.normal);
  const float sharp =
      bsdf.lobes.is_anisotropic
          ? lobe_share(front, bsdf.normal, bsdf.tangent, bsdf.to_eye, ggx_alphas(bsdf))
          : round_lobe_share(front, bsdf.normal, bsdf.to_eye, environment_roughness(bsdf));
  const vec3 reflected =
      reflect_environment(bsdf, vec3(sharp), vec3(cosine_share(front, bsdf.normal)));
  if (bsdf.factors.diffuse_transmission == 0) return reflected;
  const Outline back = outline_above(way, half_width, half_height, -bsdf.normal);
  return reflected + transmit_environment(bsdf, vec3(cosine_share(back, -bsdf.normal)));
}

/// Likewise for the coat alone.
inline float coat_reflect_rectangle(Bsdf bsdf, vec3 way, vec3 half_width, vec3 half_height) {
  const Outline outline = outline_above(way, half_width, half_height, bsdf.coat_normal);
  return coat_albedo(bsdf) *
         round_lobe_share(outline, bsdf.coat_normal, bsdf.to_eye, bsdf.factors.clearcoat_roughness);
}

#ifdef __cplusplus
}  // namespace spinney::glsl
#endif
