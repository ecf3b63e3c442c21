// Blinn's highlight as fixed-function pipelines had it, which is what the authors of older formats
// saw: its peak is the specular colour, however sharp it is.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/blinn_phong.cpp"
#include <hwy/foreach_target.h>

#include "core/srgb.hpp"
#include "render/cpu/shade/rectangle-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

using Colors = std::array<Float4, shading_run / lanes>;

/// The highlight is taken for a GGX lobe, as for the environment.
void add_rectangle(const DrawLight& light, bool is_shadowed, float shininess,
                   const Float3& specular, Packet& surface) {
  Float3 radiance;
  if (!find_rectangle_radiance(light, is_shadowed, surface, radiance)) return;
  const Outline outline = outline_above(light, surface.position, surface.normal);
  const Float sharp = round_lobe_share(outline, surface.normal, surface.to_eye,
                                       splat(roughness_of_shininess(shininess)));
  const Float3 reflected = surface.base_color * cosine_share(outline, surface.normal) +
                           specular * (sharp * splat(8 / (shininess + 8)));
  surface.radiance = mul_add(reflected, radiance, surface.radiance);
}

void add_light(const DrawLight& light, bool is_shadowed, const Material& material,
               const Float3& specular, Packet& surface) {
  if (is_diffuse(light)) {
    surface.radiance =
        mul_add(surface.base_color * splat(to_vector(material.ambient_color)) * surface.occlusion,
                diffuse_radiance(light, surface.normal), surface.radiance);
    return;
  }
  if (light.type == LightType::rectangle) {
    add_rectangle(light, is_shadowed, material.shininess, specular, surface);
    return;
  }
  Float3 to_light;
  Float3 illuminance;
  if (!find_incident(light, is_shadowed, surface, to_light, illuminance)) return;
  const Float3 half = normalize(surface.to_eye + to_light);
  const Float highlight =
      exp2(log2(clamp(dot(surface.normal, half), 1e-6f, 1)) * splat(material.shininess));
  const Float cosine = saturate(dot(surface.normal, to_light));
  surface.radiance =
      mul_add((surface.base_color + specular * highlight) * (cosine * splat(1 / pi_f)), illuminance,
              surface.radiance);
}

/// The highlight is taken for the GGX lobe of the same width, with the light that it sums to.
void add_environment(const Setup& setup, bool is_corrected, float shininess, const Float3& specular,
                     Packet& surface) {
  const float roughness = roughness_of_shininess(shininess);
  Float3 sharp = look_up_reflection(setup, surface.normal, surface.to_eye, splat(roughness));
  Float3 diffuse = look_up_diffuse(setup, surface.normal);
  if (is_corrected) {
    sharp = corrected(sharp, surface.glossy_correction);
    diffuse = corrected(diffuse, surface.diffuse_correction);
  }
  const Float3 reflected =
      surface.base_color * diffuse + specular * sharp * splat(8 / (shininess + 8));
  surface.radiance = mul_add(reflected, all_three(surface.occlusion), surface.radiance);
}

}  // namespace

void shade_blinn_phong(Tile& tile, const Program& program, Run run) {
  const Setup& setup = *tile.setup;
  const Material& material = *program.material;
  apply_material(program, run);
  Colors specular;
  sample_map(program, specular_color_slot, run, specular);
  for (std::size_t i = 0; i < run.size(); ++i) {
    specular[i].xyz = specular[i].xyz * splat(to_vector(material.specular_color));
  }

  for (const ViewLight* light : tile.lights) {
    const bool is_shadowed = program.attributes.contact && light->has_shadows;
    if (is_shadowed) find_shadows(tile, *light, run);
    for (std::size_t i = 0; i < run.size(); ++i) {
      add_light(light->light, is_shadowed, material, specular[i].xyz, run[i]);
    }
  }
  const bool is_corrected = find_corrections(tile, run);
  for (std::size_t i = 0; i < run.size() && setup.pass->look.environment != nullptr; ++i) {
    add_environment(setup, is_corrected, material.shininess, specular[i].xyz, run[i]);
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
