#version 460

// Does what render/cpu/shade/resolve.cpp does: samples are tone mapped before they are averaged.

#include "step.glsl"

#ifdef MULTISAMPLED
#define Attachment sampler2DMS
#else
#define Attachment sampler2D
#endif

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 1, binding = 0) uniform Attachment radiances;
layout(set = 1, binding = 1) uniform Attachment fog_shares;
layout(set = 1, binding = 2) uniform Attachment depths;

vec3 neutral_tone(vec3 color) {
  const float least = min(-largest(-color), neutral_toe);
  color -= least - neutral_toe_curve * least * least;
  const float peak = largest(color);
  if (peak <= neutral_knee) return color;
  const float new_peak = 1 - neutral_headroom * neutral_headroom / (peak - neutral_pole);
  return mix(color * new_peak / peak, vec3(new_peak), 1 - 1 / ((peak - new_peak) * neutral_desaturation + 1));
}

vec3 quadratic(float terms[3], vec3 x) { return (terms[0] * x + terms[1]) * x + terms[2]; }

vec3 aces_tone(vec3 color) {
  const vec3 x = aces_from_srgb * color * aces_gain;
  return srgb_from_aces * (quadratic(aces_numerator, x) / quadratic(aces_denominator, x));
}

vec4 shown(vec4 radiance, float fog, float glow) {
  const float clear = min(max(radiance.a - fog, 0) + glow, 1);
  vec3 color = min(radiance.rgb / max(clear, 1e-20), max_radiance);
  if (pass.is_neutral) color = neutral_tone(color);
  if (pass.is_aces) color = aces_tone(color);
  return vec4(saturate(color) * clear + pass.fog_color * fog, radiance.a);
}

uint encoded(vec4 color) {
  color.a = min(max(color.a, largest(color.rgb)), 1);
  const vec3 linear = saturate(color.rgb / max(color.a, 1e-20));
  const vec3 levels = mix(linear * srgb_slope, 1.055 * pow(linear, vec3(1 / 2.4)) - 0.055,
                          greaterThan(linear, vec3(srgb_knee)));
  return color.a * 255 < 0.5 ? 0 : packUnorm4x8(vec4(levels, color.a));
}

float distance_at(float depth) {
  if (depth <= pass.depth.clear) return uintBitsToFloat(0x7f800000);
  return pass.depth.is_orthographic ? (pass.depth.offset - depth) / pass.depth.scale : pass.depth.scale / depth;
}

void main() {
  const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, work.size))) return;
  vec4 total = vec4(0);
  for (int i = 0; i < pass.samples; ++i) {
    const vec4 radiance = texelFetch(radiances, pixel, i);
    const vec2 shares = texelFetch(fog_shares, pixel, i).rg;
    vec4 color = work.writes_radiance ? radiance + vec4(pass.fog_color * shares.r, 0) : shown(radiance, shares.r, shares.g);
    color += (1 - color.a) * (work.loads_color ? Colors(work.kept_colors).at[kept_place(pixel, i)] : pass.backdrop);
    total += color;
    if (work.stores) {
      Colors(work.kept_colors).at[kept_place(pixel, i)] = color;
      Distances(work.kept_distances).at[kept_place(pixel, i)] = distance_at(texelFetch(depths, pixel, i).r);
    }
  }
  const int place = pixel.y * work.size.x + pixel.x;
  if (work.writes_radiance) {
    Colors(work.radiances).at[place] = total / pass.samples;
  } else {
    Pixels(work.pixels).at[place] = encoded(total / pass.samples);
  }
}
