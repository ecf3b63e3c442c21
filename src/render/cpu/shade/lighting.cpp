// Lights on the core of the material model, for a material without layers.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/lighting.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/shade/rectangle-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// What one light sends to a packet. The vectors are unit and point away from the surface.
struct Incident {
  Float3 illuminance;  ///< Times the cosine.
  Float3 half;
  Float cosine;
  Float specular;
  bool arrives;
};

HWY_INLINE Float3 brdf(const Packet& surface, const Incident& incident) {
  const Float one = splat(1.0f);
  const Float grazing = schlick(fused_dot(surface.to_eye, incident.half));
  const Float3 metal = mix(surface.base_color, all_three(one), grazing) * incident.specular;
  const Float3 dielectric = mix(surface.base_color * splat(1 / pi_f), all_three(incident.specular),
                                mix(splat(dielectric_reflectance), one, grazing));
  return mix(dielectric, metal, surface.metallic);
}

void add_diffuse_light(const DrawLight& light, Run run) {
  for (Packet& packet : run) {
    const Float3 diffuse = packet.base_color * ((splat(1.0f) - packet.metallic) * packet.occlusion);
    packet.radiance = mul_add(diffuse, diffuse_radiance(light, packet.normal), packet.radiance);
  }
}

void add_rectangle_light(const DrawLight& light, bool is_shadowed, Run run) {
  const Float one = splat(1.0f);
  for (Packet& surface : run) {
    Float3 radiance;
    if (!find_rectangle_radiance(light, is_shadowed, surface, radiance)) continue;
    const Outline outline = outline_above(light, surface.position, surface.normal);
    const Float sharp =
        round_lobe_share(outline, surface.normal, surface.to_eye, surface.roughness);
    const Float diffuse = cosine_share(outline, surface.normal);
    const Reflectance reflectance =
        look_up_reflectance(dot(surface.normal, surface.to_eye), surface.roughness);
    const SplitSum core = {color_scattering(surface.base_color, one, reflectance),
                           color_scattering(splat(Vec3(dielectric_reflectance)), one, reflectance)};
    surface.radiance = mul_add(
        core.reflect(surface.base_color, surface.metallic, all_three(sharp), all_three(diffuse)),
        radiance, surface.radiance);
  }
}

}  // namespace

void add_light(const DrawLight& light, bool is_shadowed, Run run) {
  if (is_diffuse(light)) {
    add_diffuse_light(light, run);
    return;
  }
  if (light.type == LightType::rectangle) {
    add_rectangle_light(light, is_shadowed, run);
    return;
  }
  std::array<Incident, max_packets> incidents;
  for (std::size_t i = 0; i < run.size(); ++i) {
    Incident& incident = incidents[i];
    Float3 to_light;
    incident.arrives = find_incident(light, is_shadowed, run[i], to_light, incident.illuminance);
    incident.cosine = saturate(fused_dot(run[i].normal, to_light));
    incident.illuminance = incident.illuminance * incident.cosine;
    incident.half = normalize(run[i].to_eye + to_light);
  }
  for (std::size_t i = 0; i < run.size(); ++i) {
    Incident& incident = incidents[i];
    if (!incident.arrives) continue;
    incident.specular =
        ggx(run[i].normal, run[i].to_eye, incident.half, incident.cosine, run[i].roughness);
  }
  for (std::size_t i = 0; i < run.size(); ++i) {
    if (!incidents[i].arrives) continue;
    run[i].radiance =
        mul_add(brdf(run[i], incidents[i]), incidents[i].illuminance, run[i].radiance);
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
