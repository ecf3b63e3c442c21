// All of the material model, for a material with layers.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/layered_light.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/shade/layers-inl.hpp"
#include "render/cpu/shade/rectangle-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

struct Stack {
  bool has_coat;
  bool has_sheen;
  bool is_anisotropic;
  bool is_translucent;  ///< It has diffuse transmission.
};

HWY_INLINE Alphas ggx_alphas(const Packet& surface, const LayerPacket& layer) {
  const Float alpha = surface.roughness * surface.roughness;
  return {mix(alpha, splat(1.0f), layer.anisotropy * layer.anisotropy), alpha};
}

HWY_INLINE Float share_under_sheen(const LayerPacket& layer, Float light_cosine) {
  const Float albedo =
      hn::Max(layer.sheen_albedo, look_up_sheen_albedo(light_cosine, layer.sheen_roughness));
  return splat(1.0f) - largest(layer.sheen) * albedo;
}

HWY_INLINE Float sheen_brdf(const Float3& normal, const LayerPacket& layer, const Float3& half,
                            Float light_cosine) {
  const Float exponent = splat(1.0f) / (layer.sheen_roughness * layer.sheen_roughness);
  const Float3 off_axis = cross(normal, half);
  const Float power = exp2(log2(dot(off_axis, off_axis) + splat(1e-12f)) * exponent * splat(0.5f));
  const Float eye_cosine = clamp(dot(normal, layer.to_eye), 1e-4f, 1);
  const Float masking = splat(0.25f) / (light_cosine + eye_cosine - light_cosine * eye_cosine);
  return (exponent + splat(2.0f)) * splat(0.5f / pi_f) * power * saturate(masking);
}

HWY_INLINE void add_direct(Stack stack, const Float3& to_light, const Float3& illuminance,
                           Packet& surface, LayerPacket& layer) {
  const Float one = splat(1.0f);
  const Float3 half = normalize(layer.to_eye + to_light);
  const Float cosine = saturate(dot(surface.normal, to_light));
  const Float grazing = schlick(dot(layer.to_eye, half));
  const Float specular = stack.is_anisotropic
                             ? anisotropic_ggx(surface.normal, layer.tangent, layer.to_eye,
                                               to_light, half, ggx_alphas(surface, layer))
                             : ggx(surface.normal, layer.to_eye, half, cosine, surface.roughness);
  const Float3 fresnel = mix(layer.f0, all_three(layer.f90), grazing);
  const Float3 dielectric =
      fresnel * specular + layer.diffuse_color * ((one - largest(fresnel)) * splat(1 / pi_f));
  Float3 brdf =
      mix(dielectric, mix(layer.metal_f0, all_three(one), grazing) * specular, surface.metallic);
  if (stack.has_sheen) {
    brdf = brdf * share_under_sheen(layer, cosine) +
           layer.sheen * sheen_brdf(surface.normal, layer, half, cosine);
  }
  surface.radiance = mul_add(brdf * cosine, illuminance, surface.radiance);

  if (!stack.has_coat) return;
  const Float coat_cosine = saturate(dot(layer.coat_normal, to_light));
  const Float coat = ggx(layer.coat_normal, layer.to_eye, half, coat_cosine, layer.coat_roughness) *
                     mix(splat(dielectric_reflectance), one, grazing) * coat_cosine;
  layer.coat_radiance = mul_add(all_three(coat), illuminance, layer.coat_radiance);
}

/// Of a light behind the surface.
HWY_INLINE void add_direct_from_behind(Stack stack, const Float3& to_light,
                                       const Float3& illuminance, Packet& surface,
                                       const LayerPacket& layer) {
  const Float one = splat(1.0f);
  const Float cosine = saturate(hn::Neg(dot(surface.normal, to_light)));
  const Float3 half = normalize(layer.to_eye + to_light + surface.normal * (cosine + cosine));
  const Float fresnel = mix(largest(layer.f0), layer.f90, schlick(dot(layer.to_eye, half)));
  Float share = (one - fresnel) * (one - surface.metallic) * cosine * splat(1 / pi_f);
  if (stack.has_sheen) share = share * share_under_sheen(layer, cosine);
  surface.radiance =
      mul_add(layer.diffuse_transmission_color * share, illuminance, surface.radiance);
}

/// `diffuse` is the irradiance over π, and `reflected` what the core material makes of that light.
HWY_INLINE Float3 under_sheen(Stack stack, const Float3& diffuse, const Float3& reflected,
                              const LayerPacket& layer) {
  if (!stack.has_sheen) return reflected;
  return reflected * (splat(1.0f) - largest(layer.sheen) * layer.sheen_albedo) +
         layer.sheen * diffuse * layer.sheen_albedo;
}

/// The share of light from all around that the coat sends toward the eye.
HWY_INLINE Float coat_albedo(const LayerPacket& layer) {
  const Reflectance coat =
      look_up_reflectance(dot(layer.coat_normal, layer.to_eye), layer.coat_roughness);
  return hn::MulAdd(splat(dielectric_reflectance), coat.scale, coat.bias);
}

/// Light from many directions, as each lobe gathers it.
struct Surroundings {
  Float3 sharp;
  Float3 diffuse;
  Float3 behind;  ///< Read only for a translucent material.
};

Float3 reflect_surroundings(Stack stack, const Surroundings& light, const Packet& surface,
                            const LayerPacket& layer) {
  const Float one = splat(1.0f);
  const Reflectance reflectance =
      look_up_reflectance(dot(surface.normal, layer.to_eye), surface.roughness);
  const SplitSum core = {color_scattering(layer.metal_f0, one, reflectance),
                         color_scattering(layer.f0, layer.f90, reflectance)};
  Float3 sent = core.reflect(layer.diffuse_color, surface.metallic, light.sharp, light.diffuse);
  if (stack.is_translucent) {
    sent = mul_add(layer.diffuse_transmission_color * (core.entering() * (one - surface.metallic)),
                   light.behind, sent);
  }
  return under_sheen(stack, light.diffuse, sent, layer);
}

HWY_INLINE Float3 opposite(const Float3& direction) { return direction * splat(-1.0f); }

HWY_INLINE Float3 environment_normal(const Packet& surface, const LayerPacket& layer) {
  const Float3 groove = cross(surface.normal, layer.tangent);
  const Float3 facing = normalize(layer.to_eye - groove * dot(groove, layer.to_eye));
  const Float kept = splat(1.0f) - layer.anisotropy * (splat(1.0f) - surface.roughness);
  return normalize(mix(facing, surface.normal, (kept * kept) * (kept * kept)));
}

/// With a coat, the glossy correction is the coat's. A much rougher base takes the diffuse one.
void correct(Stack stack, const Packet& surface, const LayerPacket& layer, Surroundings& light) {
  const Float3 sharp = corrected(light.sharp, surface.glossy_correction);
  light.sharp = stack.has_coat
                    ? mix(sharp, corrected(light.sharp, surface.diffuse_correction),
                          saturate((surface.roughness - layer.coat_roughness) * splat(3.0f)))
                    : sharp;
  light.diffuse = corrected(light.diffuse, surface.diffuse_correction);
  light.behind = corrected(light.behind, surface.diffuse_correction);
}

void add_environment(const Setup& setup, bool is_corrected, Stack stack, Packet& surface,
                     LayerPacket& layer) {
  const Float3 mirror = stack.is_anisotropic ? environment_normal(surface, layer) : surface.normal;
  Surroundings light = {
      look_up_reflection(setup, mirror, layer.to_eye, surface.roughness),
      look_up_diffuse(setup, surface.normal),
      stack.is_translucent ? look_up_diffuse(setup, opposite(surface.normal)) : splat(Vec3(0))};
  if (is_corrected) correct(stack, surface, layer, light);
  surface.radiance = mul_add(reflect_surroundings(stack, light, surface, layer),
                             all_three(surface.occlusion), surface.radiance);

  if (!stack.has_coat) return;
  const Float3 on_coat =
      look_up_reflection(setup, layer.coat_normal, layer.to_eye, layer.coat_roughness);
  layer.coat_radiance =
      mul_add(is_corrected ? corrected(on_coat, surface.glossy_correction) : on_coat,
              all_three(coat_albedo(layer) * surface.occlusion), layer.coat_radiance);
}

void add_rectangle(const DrawLight& light, const Float3& radiance, Stack stack, Packet& surface,
                   LayerPacket& layer) {
  const Float3& normal = surface.normal;
  const Outline front = outline_above(light, surface.position, normal);
  const Float sharp =
      stack.is_anisotropic
          ? lobe_share(front, normal, layer.tangent, layer.to_eye, ggx_alphas(surface, layer))
          : round_lobe_share(front, normal, layer.to_eye, surface.roughness);
  const Float behind =
      stack.is_translucent
          ? cosine_share(outline_above(light, surface.position, opposite(normal)), opposite(normal))
          : splat(0.0f);
  const Surroundings shares = {all_three(sharp), all_three(cosine_share(front, normal)),
                               all_three(behind)};
  surface.radiance =
      mul_add(reflect_surroundings(stack, shares, surface, layer), radiance, surface.radiance);

  if (!stack.has_coat) return;
  const Float coat = round_lobe_share(outline_above(light, surface.position, layer.coat_normal),
                                      layer.coat_normal, layer.to_eye, layer.coat_roughness);
  layer.coat_radiance =
      mul_add(all_three(coat * coat_albedo(layer)), radiance, layer.coat_radiance);
}

HWY_INLINE void add_ambient(const DrawLight& light, Stack stack, Packet& surface,
                            const LayerPacket& layer) {
  const Float3 diffuse = diffuse_radiance(light, surface.normal);
  Float3 sent = layer.diffuse_color * diffuse;
  if (stack.is_translucent) {
    sent = mul_add(layer.diffuse_transmission_color,
                   diffuse_radiance(light, opposite(surface.normal)), sent);
  }
  surface.radiance =
      mul_add(under_sheen(stack, diffuse, sent * (splat(1.0f) - surface.metallic), layer),
              all_three(surface.occlusion), surface.radiance);
}

void add_layered_light(const DrawLight& light, bool is_shadowed, Stack stack, Run run,
                       LayerRun layers) {
  for (std::size_t i = 0; i < run.size(); ++i) {
    Float3 to_light;
    Float3 arriving;
    if (is_diffuse(light)) {
      add_ambient(light, stack, run[i], layers[i]);
    } else if (light.type == LightType::rectangle) {
      if (find_rectangle_radiance(light, is_shadowed, run[i], arriving)) {
        add_rectangle(light, arriving, stack, run[i], layers[i]);
      }
    } else if (find_incident(light, is_shadowed, run[i], to_light, arriving)) {
      add_direct(stack, to_light, arriving, run[i], layers[i]);
      if (stack.is_translucent) {
        add_direct_from_behind(stack, to_light, arriving, run[i], layers[i]);
      }
    }
  }
}

/// For a light behind a curved sheet, the bulge would take the point into the sheet's own shadow.
void find_shadows_on_either_side(Tile& tile, const ViewLight& seen, Run run) {
  const DrawLight& light = seen.light;
  std::array<Float3, max_packets> bulges;
  for (std::size_t i = 0; i < run.size(); ++i) {
    const Float3 to_light = light.type == LightType::directional
                                ? splat(light.axis)
                                : splat(light.position) - run[i].contact;
    bulges[i] = run[i].bulge;
    run[i].bulge = select(dot(bulges[i], to_light) < splat(0.0f), splat(Vec3(0)), bulges[i]);
  }
  find_shadows(tile, seen, run);
  for (std::size_t i = 0; i < run.size(); ++i) run[i].bulge = bulges[i];
}

/// The coat dims all that is under it, emission too.
void lay_coat_over(Packet& surface, const LayerPacket& layer) {
  surface.radiance = surface.radiance * (splat(1.0f) - layer.coat * coat_albedo(layer)) +
                     layer.coat_radiance * layer.coat;
}

}  // namespace

void shade_layers(Tile& tile, const Program& program, Run run) {
  const Setup& setup = *tile.setup;
  const Material& material = *program.material;
  const Stack stack = {material.clearcoat > 0, material.sheen_color != Color(),
                       material.anisotropy > 0, material.diffuse_transmission > 0};
  std::array<LayerPacket, shading_run / lanes> storage;
  const LayerRun layers(storage.data(), run.size());
  apply_layered_material(program, run, layers);

  for (const ViewLight* light : tile.lights) {
    const bool is_shadowed = program.attributes.contact && light->has_shadows;
    if (is_shadowed) {
      (stack.is_translucent ? find_shadows_on_either_side : find_shadows)(tile, *light, run);
    }
    add_layered_light(light->light, is_shadowed, stack, run, layers);
  }
  const bool is_corrected = find_corrections(tile, run);
  for (std::size_t i = 0; i < run.size() && setup.pass->look.environment != nullptr; ++i) {
    add_environment(setup, is_corrected, stack, run[i], layers[i]);
  }
  if (material.transmission > 0) add_transmitted_light(setup, program, run, layers);
  for (std::size_t i = 0; i < run.size() && stack.has_coat; ++i) lay_coat_over(run[i], layers[i]);
  if (material.transmission > 0) let_background_through(setup, run, layers);
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
