#include "render/build/placed_lights.hpp"

#include <algorithm>

#include "core/affine.hpp"
#include "core/srgb.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

Transform pose_of_light(const Scene& scene, Entity entity, const Light& light) {
  const Transform own = without_scale(scene.world_matrix(entity));
  const Entity target = scene.light_target(entity);
  if (!target || (light.type != LightType::directional && light.type != LightType::spot)) {
    return own;
  }
  const DVec3 aim = scene.world_matrix(target)[3];
  const double distance = glm::distance(aim, own.translation);
  return distance > 0 && std::isfinite(distance) ? look_at(own.translation, aim) : own;
}

}  // namespace

DrawLight PlacedLight::to_draw_light() const {
  DrawLight drawn{.type = light->type,
                  .position = position,
                  .axis = world_from_light[light->type == LightType::hemisphere ? 1 : 2],
                  .intensity = to_vector(light->color) * light->intensity,
                  .ground_intensity = to_vector(light->ground_color) * light->intensity,
                  .falloff = light->falloff,
                  .decay = light->decay,
                  .shadow_bias = light->shadow.bias,
                  .shadow_near = static_cast<float>(light->shadow.near.in_meters())};
  if (light->type == LightType::point || light->type == LightType::spot) {
    if (light->range) drawn.range = static_cast<float>(light->range->in_meters());
    drawn.radius = static_cast<float>(light->radius.in_meters());
  } else if (light->type == LightType::directional) {
    drawn.radius = static_cast<float>(std::sin(light->angular_diameter.in_radians() / 2));
  } else if (light->type == LightType::rectangle) {
    drawn.half_width = world_from_light[0] * (light->width.in_meters() / 2);
    drawn.half_height = world_from_light[1] * (light->height.in_meters() / 2);
  }
  if (light->type == LightType::spot) {
    // The falloff that KHR_lights_punctual recommends.
    const double outer = std::cos(light->outer_cone.in_radians());
    const double scale = 1 / std::max(std::cos(light->inner_cone.in_radians()) - outer, 1e-5);
    drawn.cone_scale = static_cast<float>(scale);
    drawn.cone_offset = static_cast<float>(-outer * scale);
  }
  return drawn;
}

void collect_lights(const Scene& scene, const DVec3& eye, Layers layers,
                    std::vector<PlacedLight>& lights) {
  const SceneData& data = SceneData::of(scene);
  lights.clear();
  for (std::size_t i = 0; i < data.lights.owners().size(); ++i) {
    const Light& light = data.lights.components()[i];
    const std::uint32_t node = data.lights.owners()[i];
    if (light.intensity == 0 || !data.draws_node(node, layers)) continue;
    const Transform pose = pose_of_light(scene, data.entity_at(node), light);
    lights.push_back({&light, pose.translation - eye, glm::dmat3(to_matrix(pose))});
  }
}

}  // namespace spinney
