// Lights a surface as cpu/layered_light.cpp and cpu/blinn_phong.cpp do. A plain material is a layered
// one with glTF's defaults.

#include "brdf.glsl"
#include "shadows.glsl"

layout(set = 0, binding = 1, std430) readonly buffer Lights { Light lights[]; };

struct Layers {
  vec3 head_on;  ///< For Blinn-Phong, the peak of the highlight.
  float at_grazing;
  float coat;
  float coat_roughness;
  vec3 coat_normal;
  vec3 coat_radiance;
  vec3 sheen;
  float sheen_roughness;
  float sheen_albedo;
  float transmission;
};

Layers apply_layers(inout Surface surface) {
  Layers layers = Layers(vec3(dielectric_reflectance), 1, 0, 1, surface.frame[2], vec3(0), vec3(0), 1, 0, 0);
  if (!is_layered) return layers;
  const vec4 specular = MAP(specular_color_slot);
  layers.head_on = material.specular_color * specular.rgb;
  if (is_blinn_phong) return layers;
  layers.at_grazing = MAP(specular_slot).a * material.specular;
  layers.head_on = saturate(layers.head_on) * layers.at_grazing;
  if (is_glossy) {
    surface.metallic = 0;
    surface.roughness = clamp(1 - specular.a * (1 - material.roughness), min_roughness, 1);
  }
  if (has_coat) {
    layers.coat = MAP(clearcoat_slot).r * material.clearcoat;
    layers.coat_roughness = clamp(MAP(clearcoat_roughness_slot).g * material.clearcoat_roughness, min_roughness, 1);
    if (has_map(clearcoat_normal_slot)) {
      layers.coat_normal = tilted_normal(surface.frame, MAP(clearcoat_normal_slot).rgb, material.clearcoat_normal_scale);
    }
  }
  if (has_sheen) {
    layers.sheen = MAP(sheen_color_slot).rgb * min(material.sheen_color, 1);
    layers.sheen_roughness = clamp(MAP(sheen_roughness_slot).a * material.sheen_roughness, min_sheen_roughness, 1);
    layers.sheen_albedo = look_up_reflectance(dot(surface.normal, surface.to_eye), layers.sheen_roughness).z;
  }
  if (has_transmission) layers.transmission = MAP(transmission_slot).r * material.transmission;
  return layers;
}

vec3 diffuse_color(Surface surface, Layers layers) { return surface.base_color * (1 - layers.transmission); }

void add_direct(inout Surface surface, inout Layers layers, vec3 to_light, vec3 illuminance) {
  const vec3 halfway = unit(surface.to_eye + to_light);
  const float cosine = saturate(dot(surface.normal, to_light));
  if (is_blinn_phong) {
    const float highlight = pow(clamp(dot(surface.normal, halfway), 1e-6, 1), material.shininess);
    surface.radiance += (surface.base_color + layers.head_on * highlight) * cosine / pi * illuminance;
    return;
  }
  const float grazing = schlick(dot(surface.to_eye, halfway));
  const float specular = ggx(surface.normal, surface.to_eye, halfway, cosine, surface.roughness);
  const vec3 fresnel = mix(layers.head_on, vec3(layers.at_grazing), grazing);
  const vec3 dielectric = fresnel * specular + diffuse_color(surface, layers) * (1 - largest(fresnel)) / pi;
  vec3 brdf = mix(dielectric, mix(surface.base_color, vec3(1), grazing) * specular, surface.metallic);
  if (has_sheen) {
    const float albedo = max(layers.sheen_albedo, look_up_reflectance(cosine, layers.sheen_roughness).z);
    brdf = brdf * (1 - largest(layers.sheen) * albedo) +
           layers.sheen * sheen_lobe(surface.normal, surface.to_eye, halfway, cosine, layers.sheen_roughness);
  }
  surface.radiance += brdf * cosine * illuminance;
  if (!has_coat) return;
  const float coat_cosine = saturate(dot(layers.coat_normal, to_light));
  layers.coat_radiance += ggx(layers.coat_normal, surface.to_eye, halfway, coat_cosine, layers.coat_roughness) *
                          mix(dielectric_reflectance, 1, grazing) * coat_cosine * illuminance;
}

void add_indirect(inout Surface surface, Layers layers, vec3 diffuse, vec3 reflected) {
  surface.radiance += surface.occlusion * (reflected * (1 - largest(layers.sheen) * layers.sheen_albedo) +
                                           layers.sheen * diffuse * layers.sheen_albedo);
}

float coat_albedo(Surface surface, Layers layers) {
  const vec2 coat = look_up_reflectance(dot(layers.coat_normal, surface.to_eye), layers.coat_roughness).xy;
  return dielectric_reflectance * coat.x + coat.y;
}

void add_environment(inout Surface surface, inout Layers layers) {
  const vec3 diffuse = look_up_diffuse(surface.normal);
  const float roughness = is_blinn_phong ? sqrt(sqrt(2 / (material.shininess + 2))) : surface.roughness;
  const vec3 sharp = look_up_reflection(surface.normal, surface.to_eye, roughness);
  if (is_blinn_phong) {
    add_indirect(surface, layers, diffuse, surface.base_color * diffuse + layers.head_on * sharp * 8 / (material.shininess + 8));
    return;
  }
  const vec2 reflectance = look_up_reflectance(dot(surface.normal, surface.to_eye), roughness).xy;
  const Bounces metal = bounces_of(surface.base_color, 1, reflectance);
  const Bounces dielectric = bounces_of(layers.head_on, layers.at_grazing, reflectance);
  const vec3 under = dielectric.multiple +
                     diffuse_color(surface, layers) * (1 - largest(dielectric.single + dielectric.multiple));
  add_indirect(surface, layers, diffuse,
               mix(dielectric.single, metal.single, surface.metallic) * sharp +
                   mix(under, metal.multiple, surface.metallic) * diffuse);
  if (!has_coat) return;
  layers.coat_radiance += look_up_reflection(layers.coat_normal, surface.to_eye, layers.coat_roughness) *
                          coat_albedo(surface, layers) * surface.occlusion;
}

void add_light(inout Surface surface, inout Layers layers, Light light, bool is_shadowed) {
  if (light.type >= ambient_light) {
    const vec3 diffuse = mix(light.ground_intensity, light.intensity, dot(surface.normal, light.axis) / 2 + 0.5) / pi;
    const vec3 finish = is_blinn_phong ? material.ambient_color : vec3(1 - surface.metallic);
    add_indirect(surface, layers, diffuse, diffuse_color(surface, layers) * diffuse * finish);
    return;
  }
  vec3 to_light = light.axis;
  float share = 1;
  if (light.type != directional_light) {
    const vec3 way = light.position - surface.position;
    const float squared = dot(way, way) + 1e-12;
    const float share_of_range = squared * light.inverse_range * light.inverse_range;
    to_light = unit(way);
    const float cone = saturate(dot(to_light, light.axis) * light.cone_scale + light.cone_offset);
    const float window = saturate(1 - share_of_range * share_of_range);
    share = window * cone * cone / (light.decay == 2 ? squared : pow(squared, light.decay / 2));
    if (light.has_three_js_falloff) share *= window * (3 - 2 * cone);
  }
  if (is_shadowed && share > 0) share *= unshadowed_share(light, surface);
  if (share > 0) add_direct(surface, layers, to_light, light.intensity * share);
}

void add_all_light(inout Surface surface, inout Layers layers, bool is_shadowed) {
  for (uint i = 0; has_lights && i < pass.light_count; ++i) add_light(surface, layers, lights[i], is_shadowed);
  if (has_environment) add_environment(surface, layers);
}
