// Gathers the lights and the environment, and hands them to the material model.

#include "environment.glsl"
#include "render/shading/rectangle_light.hpp"
#include "shadows.glsl"

layout(set = 0, binding = 1, std430) readonly buffer Lights { LightData lights[]; };

/// Returns the direction, and scales the strength. A surface without tangents has no direction to stretch in.
vec3 find_anisotropy(Surface surface, inout float strength) {
  const vec3 value = has_map(anisotropy_slot) ? MAP(anisotropy_slot).rgb : vec3(1, 0.5, 1);
  const vec2 turn = material.anisotropy_direction;
  const vec3 way = surface.frame * vec3(mat2(turn, -turn.y, turn.x) * (2 * value.xy - 1), 0);
  const vec3 level = way - surface.normal * dot(surface.normal, way);
  const bool has_way = dot(level, level) > min_squared_tangent;
  strength *= has_way ? value.z : 0;
  return has_way ? unit(level) : perpendicular_to(surface.normal);
}

Bsdf bsdf_at(Surface surface) {
  MaterialFactors factors = material.factors;
  factors.base_color = surface.base_color;
  factors.metallic = surface.metallic;
  const vec4 specular = MAP(specular_color_slot);
  factors.roughness = is_glossy ? 1 - specular.a * (1 - material.factors.roughness) : surface.roughness;
  factors.specular_color = has_layers ? factors.specular_color * specular.rgb : vec3(dielectric_reflectance);
  factors.specular = has_layers ? factors.specular * MAP(specular_slot).a : 1;
  factors.clearcoat *= MAP(clearcoat_slot).r;
  factors.clearcoat_roughness *= MAP(clearcoat_roughness_slot).g;
  factors.sheen_color *= MAP(sheen_color_slot).rgb;
  factors.sheen_roughness *= MAP(sheen_roughness_slot).a;
  factors.transmission = has_transmission ? factors.transmission * MAP(transmission_slot).r : 0;
  factors.diffuse_transmission =
      has_diffuse_transmission ? factors.diffuse_transmission * MAP(diffuse_transmission_slot).a : 0;
  factors.diffuse_transmission_color *= MAP(diffuse_transmission_color_slot).rgb;
  if (material.is_leaves) factors.diffuse_transmission_color *= surface.base_color;
  factors.iridescence *= MAP(iridescence_slot).r;
  factors.iridescence_thickness =
      mix(material.iridescence_thickness_min, factors.iridescence_thickness, MAP(iridescence_thickness_slot).g);
  const vec3 direction = has_anisotropy ? find_anisotropy(surface, factors.anisotropy) : vec3(0);
  vec3 coat_normal = surface.frame[2];
  if (has_coat && has_map(clearcoat_normal_slot)) {
    coat_normal = tilted_normal(surface.frame, MAP(clearcoat_normal_slot).rgb, material.clearcoat_normal_scale);
  }
  const Lobes lobes = Lobes(is_blinn_phong, has_sheen, has_film, has_anisotropy);
  return bsdf_of(factors, lobes, surface.normal, coat_normal, direction, surface.to_eye);
}

void add_environment(inout Surface surface, Bsdf bsdf, inout vec3 coat) {
  const vec3 sharp = look_up_reflection(environment_normal(bsdf), bsdf.to_eye, environment_roughness(bsdf));
  surface.radiance += surface.occlusion * reflect_environment(bsdf, sharp, look_up_diffuse(bsdf.normal));
  if (has_diffuse_transmission) {
    surface.radiance += surface.occlusion * transmit_environment(bsdf, look_up_diffuse(-bsdf.normal));
  }
  if (!has_coat) return;
  coat += look_up_reflection(bsdf.coat_normal, bsdf.to_eye, bsdf.factors.clearcoat_roughness) *
          coat_albedo(bsdf) * surface.occlusion;
}

void add_rectangle(inout Surface surface, Bsdf bsdf, inout vec3 coat, LightData light, bool is_shadowed) {
  const vec3 way = light.position - surface.position;
  if (!(dot(way, light.axis) > 0)) return;
  const vec3 radiance = light.intensity * (is_shadowed ? unshadowed_share(light, surface) : 1);
  surface.radiance += reflect_rectangle(bsdf, way, light.half_width, light.half_height) * radiance;
  if (has_coat) coat += coat_reflect_rectangle(bsdf, way, light.half_width, light.half_height) * radiance;
}

void add_light(inout Surface surface, Bsdf bsdf, inout vec3 coat, LightData light, bool is_shadowed) {
  if (light.is_diffuse) {
    const vec3 irradiance = mix(light.ground_intensity, light.intensity, dot(bsdf.normal, light.axis) / 2 + 0.5);
    surface.radiance += surface.occlusion * reflect_ambient(bsdf, irradiance / pi_f);
    if (has_diffuse_transmission) {
      const vec3 behind = light.ground_intensity + light.intensity - irradiance;
      surface.radiance += surface.occlusion * transmit_ambient(bsdf, behind / pi_f);
    }
    return;
  }
  if (has_rectangles && light.is_rectangle) {
    add_rectangle(surface, bsdf, coat, light, is_shadowed);
    return;
  }
  vec3 to_light = light.axis;
  float share = 1;
  if (!light.is_directional) {
    const vec3 way = light.position - surface.position;
    const float squared = dot(way, way) + min_squared_distance;
    const float share_of_range = squared * light.inverse_range * light.inverse_range;
    to_light = unit(way);
    const float cone = saturate(dot(to_light, light.axis) * light.cone_scale + light.cone_offset);
    const float window = saturate(1 - share_of_range * share_of_range);
    share = window * cone * cone / (light.decay == 2 ? squared : pow(squared, light.decay / 2));
    if (light.has_three_js_falloff) share *= window * (3 - 2 * cone);
  }
  if (is_shadowed && share > 0) share *= unshadowed_share(light, surface);
  if (!(share > 0)) return;
  surface.radiance += reflect_direct(bsdf, to_light) * light.intensity * share;
  if (has_coat) coat += coat_reflect_direct(bsdf, to_light) * light.intensity * share;
}

/// Returns what the coat reflects.
vec3 add_all_light(inout Surface surface, Bsdf bsdf, bool is_shadowed) {
  vec3 coat = vec3(0);
  for (uint i = 0; has_lights && i < pass.light_count; ++i) add_light(surface, bsdf, coat, lights[i], is_shadowed);
  if (has_environment) add_environment(surface, bsdf, coat);
  return coat;
}
