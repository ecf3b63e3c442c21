#include "engine/ground_shadows.hpp"

#include <algorithm>

#include "render/build/placed_lights.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

/// A sun that is lower than a degree gives the ground next to no light to lose.
constexpr double longest_slope = 57.3;

std::vector<PlacedLight> lights_with_shadows(const Scene& scene, Layers layers) {
  std::vector<PlacedLight> lights;
  if (std::ranges::any_of(SceneData::of(scene).mesh_renderers, &MeshRenderer::cast_shadow)) {
    collect_lights(scene, DVec3(0), layers, lights);
  }
  std::erase_if(lights, [](const PlacedLight& light) { return !light.casts_shadow(); });
  return lights;
}

/// The way from a point a metre up to its shadow. Empty if that is on no ground.
std::optional<DVec3> way_to_shadow(const DVec3& shine) {
  const DVec3 way = shine / -shine.y;
  return shine.y < 0 && glm::length(way) <= longest_slope ? std::optional(way) : std::nullopt;
}

/// By the box around the scene. A lamp that is not above it casts shadows without end.
double reach_of_lamp_shadow(const DVec3& lamp, const Box& box, const DVec3& direction,
                            double ground) {
  double most = -std::numeric_limits<double>::infinity();
  for (int i = 0; i < 4; ++i) {
    const DVec3 corner = glm::mix(box.min, box.max, glm::bvec3(i & 1, true, i & 2));
    if (const std::optional<DVec3> way = way_to_shadow(corner - lamp)) {
      most = std::max(most, glm::dot(direction, corner + *way * (corner.y - ground)));
    }
  }
  return most;
}

}  // namespace

double longest_shadow_slope(const Scene& scene, Layers layers) {
  double longest = 0;
  for (const PlacedLight& light : lights_with_shadows(scene, layers)) {
    if (light.light->type != LightType::directional) continue;
    longest = std::max(longest,
                       glm::length(way_to_shadow(-light.world_from_light[2]).value_or(DVec3(0))));
  }
  return longest;
}

std::optional<double> ground_height(const Scene& scene, Layers layers) {
  const SceneData& data = SceneData::of(scene);
  std::optional<double> lowest;
  for (const std::uint32_t node : data.grounds.owners()) {
    const double height = data.hierarchy.world_matrix(node)[3].y;
    if (data.draws_node(node, layers)) lowest = std::min(lowest.value_or(height), height);
  }
  return lowest;
}

double reach_with_shadows(const Scene& scene, const Assets& assets, const DVec3& direction,
                          double ground, const Measured& measured) {
  double most = reach(scene, assets, direction, measured);
  std::optional<Box> box;
  for (const PlacedLight& light : lights_with_shadows(scene, measured.layers)) {
    if (light.light->type != LightType::directional) {
      if (!box) box = box_around(scene, assets, measured);
      most = std::max(most, reach_of_lamp_shadow(light.position, *box, direction, ground));
    } else if (const std::optional<DVec3> way = way_to_shadow(-light.world_from_light[2])) {
      // The shadow of p is at p + way × (p.y - ground), so its reach is that of p another way.
      const double per_height = glm::dot(direction, *way);
      most = std::max(most, reach(scene, assets, direction + DVec3(0, per_height, 0), measured) -
                                per_height * ground);
    }
  }
  return most;
}

}  // namespace spinney
