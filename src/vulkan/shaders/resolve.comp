#version 460

// Does what cpu/resolve.cpp does: samples are tone mapped before they are averaged.

#include "job.glsl"
#include "pass.glsl"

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
  const float least = min(-largest(-color), 0.08);
  color -= least - 6.25 * least * least;
  const float peak = largest(color);
  if (peak <= 0.76) return color;
  const float new_peak = 1 - 0.24 * 0.24 / (peak - 0.52);
  return mix(color * new_peak / peak, vec3(new_peak), 1 - 1 / ((peak - new_peak) * 0.15 + 1));
}

vec3 aces_tone(vec3 color) {
  const mat3 working_from_srgb = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
  const mat3 srgb_from_working = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
  const vec3 x = working_from_srgb * color / 0.6;
  return srgb_from_working * ((x * (x + 0.0245786) - 0.000090537) / (x * (x * 0.983729 + 0.4329510) + 0.238081));
}

vec4 shown(vec4 radiance, float fog, float glow) {
  const float clear = min(max(radiance.a - fog, 0) + glow, 1);
  vec3 color = min(radiance.rgb / max(clear, 1e-20), 1e12);
  if (pass.tone_map == neutral_tone_map) color = neutral_tone(color);
  if (pass.tone_map == aces_tone_map) color = aces_tone(color);
  return vec4(saturate(color) * clear + pass.fog_color * fog, radiance.a);
}

uint encoded(vec4 color) {
  color.a = min(max(color.a, largest(color.rgb)), 1);
  const vec3 linear = saturate(color.rgb / max(color.a, 1e-20));
  const vec3 levels = mix(linear * 12.92, 1.055 * pow(linear, vec3(1 / 2.4)) - 0.055, greaterThan(linear, vec3(0.0031308)));
  return color.a * 255 < 0.5 ? 0 : packUnorm4x8(vec4(levels, color.a));
}

float distance_at(float depth) {
  if (depth <= pass.clear_depth) return uintBitsToFloat(0x7f800000);
  return pass.is_orthographic ? (pass.depth_offset - depth) / pass.depth_scale : pass.depth_scale / depth;
}

void main() {
  const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, job.size))) return;
  vec4 total = vec4(0);
  for (int i = 0; i < pass.samples; ++i) {
    const vec4 radiance = texelFetch(radiances, pixel, i);
    const vec2 shares = texelFetch(fog_shares, pixel, i).rg;
    vec4 color = job.writes_radiance ? radiance + vec4(pass.fog_color * shares.r, 0) : shown(radiance, shares.r, shares.g);
    color += (1 - color.a) * (job.loads_color ? job.kept_colors.at[kept_place(pixel, i)] : pass.backdrop);
    total += color;
    if (job.stores) {
      job.kept_colors.at[kept_place(pixel, i)] = color;
      job.kept_distances.at[kept_place(pixel, i)] = distance_at(texelFetch(depths, pixel, i).r);
    }
  }
  const int place = pixel.y * job.size.x + pixel.x;
  if (job.writes_radiance) {
    job.radiances.at[place] = total / pass.samples;
  } else {
    job.pixels.at[place] = encoded(total / pass.samples);
  }
}
