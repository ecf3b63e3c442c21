// Lays a terrain's layers over each other, as `TerrainBlend` describes.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/terrain.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/shade/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE Float weight_along(const TerrainBlend& layer, int axis, Float value) {
  const Float inside = hn::Min(value - splat(layer.min[axis]), splat(layer.max[axis]) - value);
  const Float way = saturate(inside * splat(layer.sharpness[axis]) + splat(0.5f));
  return way * way * (splat(3.0f) - way - way);
}

}  // namespace

// From the top layer down, so that no picture is read under one that covers the whole run.
void blend_terrain(const Program& program, Run run) {
  std::array<Float, max_packets> uncovered;
  std::array<Float, max_packets> weights;
  std::array<Float4, max_packets> texels;
  for (std::size_t i = 0; i < run.size(); ++i) {
    uncovered[i] = run[i].alpha = run[i].occlusion = splat(1.0f);
    run[i].roughness = run[i].metallic = splat(0.0f);
    run[i].radiance = splat(Vec3(0));  // It holds the sum of colours for now.
  }
  for (std::size_t number = program.terrain.size(); number-- > 0;) {
    const TerrainBlend& layer = program.terrain[number];
    bool shows = false;
    for (std::size_t i = 0; i < run.size(); ++i) {
      const Coordinates& place = run[i].uvs[1];
      weights[i] = number == 0 ? uncovered[i]
                               : uncovered[i] * weight_along(layer, 0, place.u) *
                                     weight_along(layer, 1, place.v);
      uncovered[i] = uncovered[i] - weights[i];
      shows |= any(weights[i] > splat(0.0f));
    }
    if (!shows) continue;
    sample_map(program, static_cast<MapSlot>(number), run, texels);
    for (std::size_t i = 0; i < run.size(); ++i) {
      run[i].radiance = run[i].radiance + texels[i].xyz * splat(layer.color) * weights[i];
      run[i].roughness =
          run[i].roughness + splat(std::max(layer.roughness, min_roughness)) * weights[i];
    }
  }
  for (Packet& packet : run) {
    packet.base_color = packet.base_color * packet.radiance;
    packet.radiance = splat(Vec3(0));
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
