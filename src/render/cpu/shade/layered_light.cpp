// All of the material model, for a material with layers.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/layered_light.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/shade/layers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

struct Stack {
  bool has_coat;
  bool has_sheen;
};

/// What is neither reflected nor transmitted takes the base colour.
HWY_INLINE Float3 diffuse_color(const Packet& surface, const LayerPacket& layer) {
  return surface.base_color * (splat(1.0f) - layer.transmission);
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
  const Float specular = ggx(surface.normal, layer.to_eye, half, cosine, surface.roughness);
  const Float3 fresnel = mix(layer.f0, all_three(layer.f90), grazing);
  const Float3 dielectric = fresnel * specular + diffuse_color(surface, layer) *
                                                     ((one - largest(fresnel)) * splat(1 / pi_f));
  Float3 brdf = mix(dielectric, mix(surface.base_color, all_three(one), grazing) * specular,
                    surface.metallic);
  if (stack.has_sheen) {
    const Float albedo =
        hn::Max(layer.sheen_albedo, look_up_sheen_albedo(cosine, layer.sheen_roughness));
    brdf = brdf * (one - largest(layer.sheen) * albedo) +
           layer.sheen * sheen_brdf(surface.normal, layer, half, cosine);
  }
  surface.radiance = mul_add(brdf * cosine, illuminance, surface.radiance);

  if (!stack.has_coat) return;
  const Float coat_cosine = saturate(dot(layer.coat_normal, to_light));
  const Float coat = ggx(layer.coat_normal, layer.to_eye, half, coat_cosine, layer.coat_roughness) *
                     mix(splat(dielectric_reflectance), one, grazing) * coat_cosine;
  layer.coat_radiance = mul_add(all_three(coat), illuminance, layer.coat_radiance);
}

/// `diffuse` is the irradiance over π, and `reflected` what the core material makes of that light.
HWY_INLINE void add_indirect(Stack stack, const Float3& diffuse, Float3 reflected, Packet& surface,
                             const LayerPacket& layer) {
  if (stack.has_sheen) {
    reflected = reflected * (splat(1.0f) - largest(layer.sheen) * layer.sheen_albedo) +
                layer.sheen * diffuse * layer.sheen_albedo;
  }
  surface.radiance = mul_add(reflected, all_three(surface.occlusion), surface.radiance);
}

struct ColorScattering {
  Float3 single;
  Float3 multiple;
};

HWY_INLINE ColorScattering color_scattering(const Float3& f0, Float f90,
                                            const Reflectance& reflectance) {
  const Scattering red = scattering_of(f0.x, f90, reflectance);
  const Scattering green = scattering_of(f0.y, f90, reflectance);
  const Scattering blue = scattering_of(f0.z, f90, reflectance);
  return {{red.single, green.single, blue.single}, {red.multiple, green.multiple, blue.multiple}};
}

/// The share of light from all around that the coat sends toward the eye.
HWY_INLINE Float coat_albedo(const LayerPacket& layer) {
  const Reflectance coat =
      look_up_reflectance(dot(layer.coat_normal, layer.to_eye), layer.coat_roughness);
  return hn::MulAdd(splat(dielectric_reflectance), coat.scale, coat.bias);
}

void add_environment(const Setup& setup, Stack stack, Packet& surface, LayerPacket& layer) {
  const Float one = splat(1.0f);
  const Float3 sharp = look_up_reflection(setup, surface.normal, layer.to_eye, surface.roughness);
  const Float3 diffuse = look_up_diffuse(setup, surface.normal);
  const Reflectance reflectance =
      look_up_reflectance(dot(surface.normal, layer.to_eye), surface.roughness);
  const ColorScattering metal = color_scattering(surface.base_color, one, reflectance);
  const ColorScattering dielectric = color_scattering(layer.f0, layer.f90, reflectance);
  const Float3 under =
      dielectric.multiple +
      diffuse_color(surface, layer) * (one - largest(dielectric.single + dielectric.multiple));
  add_indirect(stack, diffuse,
               mix(dielectric.single, metal.single, surface.metallic) * sharp +
                   mix(under, metal.multiple, surface.metallic) * diffuse,
               surface, layer);

  if (!stack.has_coat) return;
  layer.coat_radiance =
      mul_add(look_up_reflection(setup, layer.coat_normal, layer.to_eye, layer.coat_roughness),
              all_three(coat_albedo(layer) * surface.occlusion), layer.coat_radiance);
}

void add_layered_light(const DrawLight& light, bool is_shadowed, Stack stack, Run run,
                       LayerRun layers) {
  for (std::size_t i = 0; i < run.size(); ++i) {
    Float3 to_light;
    Float3 illuminance;
    if (is_diffuse(light)) {
      const Float3 diffuse = diffuse_radiance(light, run[i].normal);
      add_indirect(stack, diffuse,
                   diffuse_color(run[i], layers[i]) * diffuse * (splat(1.0f) - run[i].metallic),
                   run[i], layers[i]);
    } else if (find_incident(light, is_shadowed, run[i], to_light, illuminance)) {
      add_direct(stack, to_light, illuminance, run[i], layers[i]);
    }
  }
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
  const Stack stack = {material.clearcoat > 0, material.sheen_color != Color()};
  std::array<LayerPacket, shading_run / lanes> storage;
  const LayerRun layers(storage.data(), run.size());
  apply_layered_material(program, run, layers);

  for (const ViewLight* light : tile.lights) {
    const bool is_shadowed = program.attributes.contact && !light->shadow_maps.empty();
    if (is_shadowed) find_shadows(tile, *light, run);
    add_layered_light(light->light, is_shadowed, stack, run, layers);
  }
  for (std::size_t i = 0; i < run.size() && setup.pass->look.environment != nullptr; ++i) {
    add_environment(setup, stack, run[i], layers[i]);
  }
  if (material.transmission > 0) add_transmitted_light(setup, program, run, layers);
  for (std::size_t i = 0; i < run.size() && stack.has_coat; ++i) lay_coat_over(run[i], layers[i]);
  if (material.transmission > 0) let_background_through(setup, run, layers);
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
