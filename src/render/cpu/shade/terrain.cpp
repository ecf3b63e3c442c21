// Lays a terrain's layers over each other, as `TerrainBlend` and terrain_mapping.hpp describe.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/terrain.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/shade/shade-inl.hpp"
#include "render/shading/terrain_mapping.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

template <class Value>
using PerPacket = std::array<Value, max_packets>;
using LayerWeights = std::array<PerPacket<Float>, max_terrain_layers>;

/// One of the three ways that pictures are laid on.
struct PictureProjection {
  PerPacket<Float> weights;
  PerPacket<Float3> right;
  Vec3 down;
};

/// Over layers and projections.
struct GroundSums {
  PerPacket<Float3> color;
  PerPacket<Float> roughness;
  PerPacket<Float3> tilt;
};

HWY_INLINE bool has_map(const Program& program, std::size_t slot) {
  return program.maps[slot].texture != nullptr;
}

HWY_INLINE bool has_pictures(const Program& program, std::size_t layer) {
  return has_map(program, layer) || has_map(program, first_finish_slot + layer);
}

HWY_INLINE bool any_above_zero(const PerPacket<Float>& weights, Run run) {
  bool is_found = false;
  for (std::size_t i = 0; i < run.size(); ++i) is_found |= any(weights[i] > splat(0.0f));
  return is_found;
}

HWY_INLINE Float weight_along(const TerrainBlend& layer, int axis, Float value) {
  const Float inside = hn::Min(value - splat(layer.min[axis]), splat(layer.max[axis]) - value);
  const Float way = saturate(inside * splat(layer.sharpness[axis]) + splat(0.5f));
  return way * way * (splat(3.0f) - way - way);
}

/// Sets the weights to the paint's, and `left` to the share that they leave.
void read_paint(const Program& program, Run run, LayerWeights& weights, PerPacket<Float>& left) {
  PerPacket<Float4> texels;
  left.fill(splat(1.0f));
  for (std::size_t layer = 0; layer < program.terrain.size(); ++layer) {
    const std::size_t slot = first_paint_slot + layer / 3;
    if (!has_map(program, slot)) {
      weights[layer].fill(splat(0.0f));
      continue;
    }
    if (layer % 3 == 0) sample_map(program, static_cast<MapSlot>(slot), run, texels);
    for (std::size_t i = 0; i < run.size(); ++i) {
      const Float3& texel = texels[i].xyz;
      weights[layer][i] = std::array{texel.x, texel.y, texel.z}[layer % 3];
      left[i] = hn::ZeroIfNegative(left[i] - weights[layer][i]);
    }
  }
}

void weigh_layers(const Program& program, Run run, LayerWeights& weights) {
  PerPacket<Float> left;
  read_paint(program, run, weights, left);
  for (std::size_t number = program.terrain.size(); number-- > 0;) {
    const TerrainBlend& layer = program.terrain[number];
    for (std::size_t i = 0; i < run.size(); ++i) {
      const Coordinates& place = run[i].uvs[1];
      const Float cover =
          number == 0 ? left[i]
                      : left[i] * weight_along(layer, 0, place.u) * weight_along(layer, 1, place.v);
      weights[number][i] = weights[number][i] + cover;
      left[i] = left[i] - cover;
    }
  }
}

void add_plain_layer(const TerrainBlend& layer, const PerPacket<Float>& weights, Run run,
                     GroundSums& sums) {
  for (std::size_t i = 0; i < run.size(); ++i) {
    sums.color[i] = sums.color[i] + splat(layer.color) * weights[i];
    sums.roughness[i] = sums.roughness[i] + splat(layer.roughness) * weights[i];
  }
}

/// No picture is read for a layer that is hidden in the whole run.
void add_pictures(const Program& program, std::size_t number, PerPacket<Float> weights,
                  const PictureProjection& projection, Run run, GroundSums& sums) {
  const TerrainBlend& layer = program.terrain[number];
  for (std::size_t i = 0; i < run.size(); ++i) weights[i] = weights[i] * projection.weights[i];
  if (!any_above_zero(weights, run)) return;
  PerPacket<Float4> texels;
  sample_map(program, static_cast<MapSlot>(number), run, texels);
  for (std::size_t i = 0; i < run.size(); ++i) {
    sums.color[i] = sums.color[i] + texels[i].xyz * splat(layer.color) * weights[i];
  }
  sample_map(program, static_cast<MapSlot>(first_finish_slot + number), run, texels);
  for (std::size_t i = 0; i < run.size(); ++i) {
    sums.roughness[i] = sums.roughness[i] + texels[i].xyz.z * splat(layer.roughness) * weights[i];
  }
  if (layer.normal_scale == 0) return;
  for (std::size_t i = 0; i < run.size(); ++i) {
    const Float x = texels[i].xyz.x * splat(2.0f) - splat(1.0f);
    const Float y = texels[i].xyz.y * splat(2.0f) - splat(1.0f);
    const Float z = hn::Sqrt(hn::Max(splat(1.0f) - x * x - y * y, splat(glsl::least_upright)));
    sums.tilt[i] = sums.tilt[i] + (projection.right[i] * x - splat(projection.down) * y) *
                                      (weights[i] * splat(layer.normal_scale) / z);
  }
}

/// Gives the run the coordinates of the pictures along x or z, from those that they have along y.
void project_sideways(int axis, const PerPacket<Coordinates>& above, Run run,
                      PictureProjection& projection) {
  const Float zero = splat(0.0f);
  for (std::size_t i = 0; i < run.size(); ++i) {
    const GroundPlace& place = run[i].ground;
    const Float sign =
        hn::CopySign(splat(1.0f), axis == 0 ? hn::Neg(place.normal.x) : place.normal.z);
    projection.right[i] = axis == 0 ? Float3{zero, zero, sign} : Float3{sign, zero, zero};
    const Coordinates& flat = above[i];
    run[i].uvs[0] = {(axis == 0 ? flat.v : flat.u) * sign,         hn::Neg(place.height),
                     (axis == 0 ? flat.dv_dx : flat.du_dx) * sign, hn::Neg(place.height_dx),
                     (axis == 0 ? flat.dv_dy : flat.du_dy) * sign, hn::Neg(place.height_dy)};
  }
}

void add_projections(const Program& program, const LayerWeights& weights, Run run,
                     GroundSums& sums) {
  std::array<PictureProjection, 3> projections;
  PerPacket<Coordinates> above;
  for (std::size_t i = 0; i < run.size(); ++i) {
    const Float3 normal = run[i].ground.normal = normalize(run[i].ground.normal);
    const Float3 past = abs(normal) - splat(Vec3(glsl::least_projected));
    const Float3 over = {hn::ZeroIfNegative(past.x), hn::ZeroIfNegative(past.y),
                         hn::ZeroIfNegative(past.z)};
    const Float3 shares = over * over / all_three(hn::Max(dot(over, over), splat(1e-12f)));
    projections[0].weights[i] = shares.x;
    projections[1].weights[i] = shares.y;
    projections[2].weights[i] = shares.z;
    projections[1].right[i] = splat(Vec3(1, 0, 0));
    above[i] = run[i].uvs[0];
  }
  for (const int axis : {1, 0, 2}) {
    PictureProjection& projection = projections[static_cast<std::size_t>(axis)];
    if (!any_above_zero(projection.weights, run)) continue;
    projection.down = glsl::picture_down(axis);
    if (axis != 1) project_sideways(axis, above, run, projection);
    for (std::size_t layer = 0; layer < program.terrain.size(); ++layer) {
      if (!has_pictures(program, layer)) continue;
      add_pictures(program, layer, weights[layer], projection, run, sums);
    }
  }
}

}  // namespace

void blend_terrain(const Program& program, Run run) {
  LayerWeights weights;
  weigh_layers(program, run, weights);
  GroundSums sums;
  sums.color.fill(splat(Vec3(0)));
  sums.roughness.fill(splat(0.0f));
  sums.tilt.fill(splat(Vec3(0)));
  bool tilts = false;
  for (std::size_t number = 0; number < program.terrain.size(); ++number) {
    const TerrainBlend& layer = program.terrain[number];
    if (!has_pictures(program, number)) add_plain_layer(layer, weights[number], run, sums);
    tilts |= layer.normal_scale != 0;
  }
  if (program.attributes.ground) add_projections(program, weights, run, sums);
  for (std::size_t i = 0; i < run.size(); ++i) {
    Packet& packet = run[i];
    packet.base_color = packet.base_color * sums.color[i];
    packet.roughness = clamp(sums.roughness[i], min_roughness, 1);
    packet.alpha = packet.occlusion = splat(1.0f);
    packet.metallic = splat(0.0f);
    packet.radiance = splat(Vec3(0));
    if (!tilts) continue;
    const Float3& normal = packet.ground.normal;
    packet.normal = normalize(transform_vector(
        packet.ground.normal_matrix, normal + sums.tilt[i] - normal * dot(normal, sums.tilt[i])));
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
