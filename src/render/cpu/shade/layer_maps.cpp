// Reads the factors and maps of a material's layers.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/layer_maps.cpp"
#include <hwy/foreach_target.h>

#include "core/srgb.hpp"
#include "render/cpu/shade/layers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

using Values = std::array<Float4, shading_run / lanes>;

void find_reflection(const Program& program, Run run, LayerRun layers) {
  const Material& material = *program.material;
  const bool is_older_form = material.shading == Shading::specular_glossiness;
  const float ratio = is_older_form ? 1 : (material.ior - 1) / (material.ior + 1);
  const Float3 tint = splat(to_vector(material.specular_color) * ratio * ratio);
  Values strength;
  Values color;
  sample_map(program, specular_slot, run, strength);
  sample_map(program, specular_color_slot, run, color);
  for (std::size_t i = 0; i < run.size(); ++i) {
    const Float3 f0 = tint * color[i].xyz;
    layers[i].f90 = strength[i].w * splat(material.specular);
    layers[i].f0 = Float3{saturate(f0.x), saturate(f0.y), saturate(f0.z)} * layers[i].f90;
    layers[i].metal_f0 = run[i].base_color;
    layers[i].glossiness = color[i].w * splat(1 - material.roughness);
  }
}

void find_coat(const Program& program, Run run, LayerRun layers) {
  const Material& material = *program.material;
  Values strength;
  Values roughness;
  Values tilt;
  sample_map(program, clearcoat_slot, run, strength);
  sample_map(program, clearcoat_roughness_slot, run, roughness);
  sample_map(program, clearcoat_normal_slot, run, tilt);
  const bool has_normal_map = program.maps[clearcoat_normal_slot].texture != nullptr;
  for (std::size_t i = 0; i < run.size(); ++i) {
    layers[i].coat = strength[i].xyz.x * splat(material.clearcoat);
    layers[i].coat_roughness =
        clamp(roughness[i].xyz.y * splat(material.clearcoat_roughness), min_roughness, 1);
    layers[i].coat_normal =
        has_normal_map ? tilted_normal(run[i], tilt[i].xyz, material.clearcoat_normal_scale)
                       : run[i].normal;
    layers[i].coat_radiance = splat(Vec3(0));
  }
}

void find_sheen(const Program& program, Run run, LayerRun layers) {
  Values color;
  Values roughness;
  sample_map(program, sheen_color_slot, run, color);
  sample_map(program, sheen_roughness_slot, run, roughness);
  for (std::size_t i = 0; i < run.size(); ++i) {
    LayerPacket& layer = layers[i];
    layer.sheen = color[i].xyz * splat(glm::min(to_vector(program.material->sheen_color), 1.0f));
    layer.sheen_roughness =
        clamp(roughness[i].w * splat(program.material->sheen_roughness), min_sheen_roughness, 1);
    layer.sheen_albedo =
        look_up_sheen_albedo(dot(run[i].normal, layer.to_eye), layer.sheen_roughness);
  }
}

void find_transmission(const Program& program, Run run, LayerRun layers) {
  const Material& material = *program.material;
  Values share;
  Values thickness;
  sample_map(program, transmission_slot, run, share);
  sample_map(program, thickness_slot, run, thickness);
  for (std::size_t i = 0; i < run.size(); ++i) {
    layers[i].transmission = share[i].xyz.x * splat(material.transmission);
    layers[i].diffuse_color = run[i].base_color * (splat(1.0f) - layers[i].transmission);
    layers[i].thickness = program.attributes.scale
                              ? thickness[i].xyz.y * run[i].scale *
                                    splat(static_cast<float>(material.thickness.in_meters()))
                              : splat(0.0f);
  }
}

void find_diffuse_transmission(const Program& program, Run run, LayerRun layers) {
  const Material& material = *program.material;
  const Float3 tint = splat(glm::min(to_vector(material.diffuse_transmission_color), 1.0f));
  Values strength;
  Values color;
  sample_map(program, diffuse_transmission_slot, run, strength);
  sample_map(program, diffuse_transmission_color_slot, run, color);
  for (std::size_t i = 0; i < run.size(); ++i) {
    LayerPacket& layer = layers[i];
    const Float share = strength[i].w * splat(material.diffuse_transmission);
    if (program.is_leaves) color[i].xyz = color[i].xyz * run[i].base_color;
    layer.diffuse_color = layer.diffuse_color * (splat(1.0f) - share);
    layer.diffuse_transmission_color =
        color[i].xyz * tint * (share * (splat(1.0f) - layer.transmission));
  }
}

/// A surface without tangents has no direction to stretch in.
void find_anisotropy(const Program& program, Run run, LayerRun layers) {
  const Material& material = *program.material;
  const bool has_map = program.maps[anisotropy_slot].texture != nullptr;
  const Float cosine =
      splat(static_cast<float>(std::cos(material.anisotropy_rotation.in_radians())));
  const Float sine = splat(static_cast<float>(std::sin(material.anisotropy_rotation.in_radians())));
  Values values;
  sample_map(program, anisotropy_slot, run, values);
  for (std::size_t i = 0; i < run.size(); ++i) {
    const Packet& surface = run[i];
    const Float3& value = values[i].xyz;
    const Float x = value.x + value.x - splat(1.0f);
    const Float y = has_map ? value.y + value.y - splat(1.0f) : splat(0.0f);
    const Float3 way =
        surface.tangent * (x * cosine - y * sine) + surface.bitangent * (x * sine + y * cosine);
    const Float3 level = way - surface.normal * dot(surface.normal, way);
    const FloatMask has_way = dot(level, level) > splat(min_squared_tangent);
    layers[i].tangent = select(has_way, normalize(level), perpendicular_to(surface.normal));
    layers[i].anisotropy = hn::IfThenElseZero(has_way, value.z * splat(material.anisotropy));
  }
}

}  // namespace

void apply_layered_material(const Program& program, Run run, LayerRun layers) {
  const Material& material = *program.material;
  for (std::size_t i = 0; i < run.size(); ++i) layers[i].to_eye = run[i].to_eye;
  if (material.clearcoat > 0) find_coat(program, run, layers);  // Before the base's normal map.
  apply_material(program, run);
  find_reflection(program, run, layers);
  if (material.sheen_color != Color()) find_sheen(program, run, layers);
  find_transmission(program, run, layers);
  if (material.diffuse_transmission > 0) find_diffuse_transmission(program, run, layers);
  if (material.anisotropy > 0) find_anisotropy(program, run, layers);
  if (material.iridescence > 0) apply_thin_film(program, run, layers);
  for (std::size_t i = 0; i < run.size() && material.shading == Shading::specular_glossiness; ++i) {
    run[i].metallic = splat(0.0f);
    run[i].roughness = clamp(splat(1.0f) - layers[i].glossiness, min_roughness, 1);
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
