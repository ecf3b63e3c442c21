// Lays a terrain's layers over each other, as `TerrainBlend` and terrain_mapping.hpp describe.

#include "render/shading/terrain_mapping.hpp"
#include "render/trace/surface.hpp"

namespace spinney::trace {
namespace {

using LayerWeights = std::array<float, max_terrain_layers>;

/// A hit, in the field's space.
struct GroundPlace {
  Vec3 position;  ///< Its x and z are the first UV set's.
  Vec3 normal;
  Vec3 footprints;  ///< The area that the ray's cone covers, as seen along each axis.
};

/// Over layers and projections.
struct GroundSums {
  Vec3 color{0};
  float roughness = 0;
  Vec3 tilt{0};
};

/// `share` is of the triangle, that the cone covers.
GroundPlace ground_place_of(const Hit& hit, const Vec2& uv, float share) {
  const CookedGeometry& geometry = *hit.instance.part->geometry;
  const auto corners = [&](std::span<const Vec3> values) {
    return glm::mat3(values[hit.vertices().x], values[hit.vertices().y], values[hit.vertices().z]);
  };
  const Vec3 weights(1 - hit.weights.x - hit.weights.y, hit.weights);
  const glm::mat3 points = corners(geometry.positions);
  return {{uv.x, (points * weights).y, uv.y},
          normalized(corners(geometry.normals) * weights),
          magnitudes(glm::cross(points[1] - points[0], points[2] - points[0])) * (share / 2)};
}

LayerWeights weigh_layers(const TracedMaterial& material, const std::array<Vec2, 2>& uvs,
                          float footprint) {
  LayerWeights weights{};
  float left = 1;
  Vec4 paint(0);
  for (std::size_t number = 0; number < material.terrain.size(); ++number) {
    const TextureFilter* map = material.map(first_paint_slot + number / 3);
    if (map == nullptr) continue;
    if (number % 3 == 0) paint = map->color_at(uvs[0], footprint);
    weights[number] = paint[static_cast<int>(number % 3)];
    left -= weights[number];
  }
  for (std::size_t number = material.terrain.size(); number-- > 0 && left > 0;) {
    const TerrainBlend& layer = material.terrain[number];
    const Vec2 inside = glm::min(uvs[1] - layer.min, layer.max - uvs[1]);
    const Vec2 shares = glm::smoothstep(0.0f, 1.0f, inside * layer.sharpness + 0.5f);
    const float cover = number == 0 ? left : left * shares.x * shares.y;
    weights[number] += cover;
    left -= cover;
  }
  return weights;
}

void add_projection(const TracedMaterial& material, const LayerWeights& weights,
                    const GroundPlace& place, int axis, float share, GroundSums& sums) {
  const Vec3 right = glsl::picture_right(axis, place.normal);
  const Vec3 down = glsl::picture_down(axis);
  const Vec2 uv(glm::dot(place.position, right), glm::dot(place.position, down));
  const auto texel = [&](std::size_t slot) {
    const TextureFilter* map = material.map(slot);
    return map == nullptr ? Vec3(1) : Vec3(map->color_at(uv, place.footprints[axis]));
  };
  for (std::size_t number = 0; number < material.terrain.size(); ++number) {
    const float weight = weights[number] * share;
    if (weight <= 0) continue;
    const TerrainBlend& layer = material.terrain[number];
    const Vec3 finish = texel(first_finish_slot + number);
    sums.color += texel(number) * layer.color * weight;
    sums.roughness += finish.z * layer.roughness * weight;
    if (layer.normal_scale == 0) continue;
    sums.tilt += glsl::tilt_of(finish, right, down) * (layer.normal_scale * weight);
  }
}

}  // namespace

void Surface::apply_terrain(float width) {
  const LayerWeights weights = weigh_layers(material(), uvs_, footprints_[0]);
  const GroundPlace place = ground_place_of(hit_, uvs_[0], width * width / triangle.area);
  const Vec3 shares = glsl::projection_weights(place.normal);
  GroundSums sums;
  for (int axis = 0; axis < 3; ++axis) {
    if (shares[axis] > 0) add_projection(material(), weights, place, axis, shares[axis], sums);
  }
  bsdf.factors.base_color *= sums.color;
  bsdf.factors.roughness = std::clamp(sums.roughness, min_roughness, 1.0f);
  if (sums.tilt == Vec3(0)) return;
  const glm::mat3 linear(hit_.instance.matrix());
  const glm::mat3 cofactors(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                            glm::cross(linear[0], linear[1]));
  bsdf.normal = normalized(cofactors * glsl::tilted_ground(place.normal, sums.tilt)) *
                (is_front ? triangle.handedness : -triangle.handedness);
}

}  // namespace spinney::trace
