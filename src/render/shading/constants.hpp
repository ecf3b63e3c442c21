// Numbers that every renderer shades by. The shaders compile this file too.

#ifdef __cplusplus
#pragma once

#include "spinney/core/math.hpp"

namespace spinney {
using glm::mat3, glm::vec3;
#endif

/// A smoother surface would shrink a punctual light's highlight to nothing. It is three.js's
/// figure.
inline constexpr float min_roughness = 0.0525f;

/// Likewise for a sheen, which would shrink to a line round the outline.
inline constexpr float min_sheen_roughness = 0.07f;

/// From this share of a shadow cascade's reach to its end, it gives way to the next.
inline constexpr double cascade_blend_start = 0.85;

/// A shadow filter follows a surface's plane only down to this cosine toward the light. A steeper
/// plane would rise past distant casters within the filter, so the surface is lifted instead, by up
/// to so many texels.
inline constexpr float min_shadow_facing = 0.2f;
inline constexpr float grazing_shadow_lift = 2;

/// What a surface that is not metal reflects head on: an index of refraction of 1.5.
inline constexpr float dielectric_reflectance = 0.04f;

/// Belcour and Barla's fit of the eye's colour matching functions, as Gaussians over the wave
/// number. The first three are X, Y and Z, and the last is the second peak of X. Frequencies are in
/// cycles a nanometre, and a path of d nanometres is damped by exp(-damping × d²).
inline constexpr float film_weights[4] = {0.84659f, 1.00022f, 1.00112f, 0.15387f};
inline constexpr float film_frequencies[4] = {1.6810e-3f, 1.7953e-3f, 2.2084e-3f, 2.2399e-3f};
inline constexpr float film_dampings[4] = {1.70855e-7f, 3.67331e-7f, 2.61035e-7f, 1.78766e-7f};
inline constexpr float max_film_path = 1e4f;  ///< In nanometres. No fringe is left by then.
/// Nearer to grazing, every F0 gives the same reflectance, so none can be found from it.
inline constexpr float min_film_cosine = 0.02f;
inline constexpr mat3 srgb_from_xyz =
    mat3(3.2404542f, -0.9692660f, 0.0556434f, -1.5371385f, 1.8760108f, -0.2040259f, -0.4985314f,
         0.0415560f, 1.0572252f);

/// A direction of anisotropy that is shorter is no direction.
inline constexpr float min_squared_tangent = 1e-8f;

/// At grazing, a lobe would be too flat to measure a rectangular light in.
inline constexpr float min_lobe_cosine = 0.02f;

/// A sample's dither is bits 8 to 15 of its x, y and number times these. That is the R2 sequence,
/// which is evenly spread over any few pixels.
inline constexpr int dither_steps[3] = {49472, 37345, 16384};

/// Of a position's size: how far rounding to floats may have moved it in a shadow map.
inline constexpr float shadow_rounding = 2e-6f;
inline constexpr float shadow_bias_unit = 0.5f;        ///< In texels.
inline constexpr float cube_face_overlap = 1.00001f;   ///< So that rounding leaves no seam.
inline constexpr float min_squared_distance = 1e-12f;  ///< From a light.

inline constexpr vec3 luminance_weights = vec3(0.2126f, 0.7152f, 0.0722f);
inline constexpr float max_radiance = 1e12f;  ///< Its square is still finite.
inline constexpr float srgb_knee = 0.0031308f;
inline constexpr float srgb_slope = 12.92f;

/// Khronos PBR Neutral: the toe, the knee where compression starts, and the desaturation.
inline constexpr float neutral_toe = 0.08f;
inline constexpr float neutral_toe_curve = 6.25f;
inline constexpr float neutral_knee = 0.76f;
inline constexpr float neutral_headroom = 0.24f;  ///< 1 less the knee.
inline constexpr float neutral_pole = 0.52f;      ///< The knee less the headroom.
inline constexpr float neutral_desaturation = 0.15f;

/// Stephen Hill's fit of the ACES reference and output transforms, brightened as three.js does.
/// The curve is a ratio of two quadratics, whose terms are given from the highest.
inline constexpr float aces_gain = 1 / 0.6f;
inline constexpr float aces_numerator[3] = {1.0f, 0.0245786f, -0.000090537f};
inline constexpr float aces_denominator[3] = {0.983729f, 0.4329510f, 0.238081f};
inline constexpr mat3 aces_from_srgb =
    mat3(0.59719f, 0.07600f, 0.02840f, 0.35458f, 0.90834f, 0.13383f, 0.04823f, 0.01566f, 0.83777f);
inline constexpr mat3 srgb_from_aces = mat3(1.60475f, -0.10208f, -0.00327f, -0.53108f, 1.10813f,
                                            -0.07276f, -0.07367f, -0.00605f, 1.07602f);

#ifdef __cplusplus
}  // namespace spinney
#endif
