#version 460

#include "material.glsl"

#include "lighting.glsl"
#include "transmission.glsl"

/// Exposed, so that it fits half floats, and premultiplied.
layout(location = 0) out vec4 radiance;
/// In red, the part of alpha that is fog and has no radiance. In green, how bright added light is.
layout(location = 1) out vec4 fog_share;

/// What a white matt surface would give back there.
float brightness_at(Surface surface, bool is_shadowed) {
  surface.base_color = vec3(1);
  surface.radiance = vec3(1e-20);
  surface.metallic = 0;
  surface.roughness = surface.occlusion = 1;
  add_all_light(surface, bsdf_at(surface), is_shadowed);
  return dot(surface.radiance, luminance_weights);
}

void catch_shadows(inout Surface surface) {
  if (receives_shadow) surface.occlusion *= brightness_at(surface, true) / brightness_at(surface, false);
  surface.alpha *= is_lit ? saturate(1 - surface.occlusion) : 0;
  surface.radiance = surface.base_color;
}

void light(inout Surface surface) {
  const Bsdf bsdf = bsdf_at(surface);
  const vec3 coat = add_all_light(surface, bsdf, receives_shadow);
  const float openness = has_transmission ? add_transmitted_light(surface, bsdf) : 0;
  if (has_coat) surface.radiance = with_coat(bsdf, surface.radiance, coat);
  if (has_transmission) let_background_through(surface, openness);
}

float fog_at(vec3 position) {
  if (pass.fog_rate == 0 || !material.takes_fog) return 0;
  const float away = pass.fogs_by_distance ? length(position) : -position.z;
  const float way = (away - pass.fog_start) * pass.fog_rate;
  return pass.has_linear_fog ? smoothstep(0, 1, way) : 1 - exp(-way * way);
}

/// As render/cpu/shade/blend_modes.cpp has it, with the pipeline's blend factors doing the rest.
void change_samples(vec3 color, float strength) {
  const vec3 change = (multiplies ? 1 - saturate(color) : clamp(color, 0, 60000)) * strength;
  const vec3 exposed = min(change * pass.exposure, 60000);
  const float mean = min(dot(change, vec3(1 / 3.0)), 1);
  const float whole = subtracts && pass.backdrop.a > 0 ? max(dot(pass.backdrop.rgb, vec3(1 / 3.0)), 1e-3) : 1;
  radiance = vec4(multiplies ? change : exposed, adds ? 0 : min(mean / whole, 1));
  fog_share = adds ? vec4(0, min(largest(exposed), 1), 0, 0) : vec4(mean, multiplies ? mean : 0, 0, mean);
}

void main() {
  if (stops_at_black) {
    radiance = fog_share = vec4(0);
    return;
  }
  Surface surface = begin_surface();
  dissolve();
  apply_material(surface);
  if (is_shadow_catcher) {
    catch_shadows(surface);
  } else if (is_lit) {
    light(surface);
  }
  if (adds || subtracts || multiplies) {
    change_samples(surface.radiance, surface.alpha * (1 - fog_at(surface.position)));
    return;
  }
  const float fog = fog_at(surface.position) * surface.alpha;
  const vec3 exposed = mix(surface.radiance * pass.exposure, vec3(0), isnan(surface.radiance));
  radiance = vec4(clamp(exposed, 0, 60000) * (surface.alpha - fog), surface.alpha);
  fog_share = vec4(fog, 0, 0, surface.alpha);
}
