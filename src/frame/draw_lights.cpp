#include "frame/draw_lights.hpp"

#include <algorithm>

#include "core/affine.hpp"
#include "core/srgb.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

DrawLight to_draw_light(const Light& light, const DAffine& world_from_light, const DVec3& eye) {
  const Vec3 local_axis = light.type == LightType::hemisphere ? Vec3(0, 1, 0) : Vec3(0, 0, 1);
  DrawLight drawn{.type = light.type,
                  .position = world_from_light[3] - eye,
                  .axis = without_scale(world_from_light).rotation * local_axis,
                  .intensity = to_vector(light.color) * light.intensity,
                  .ground_intensity = to_vector(light.ground_color) * light.intensity};
  if (light.range && (light.type == LightType::point || light.type == LightType::spot)) {
    drawn.range = static_cast<float>(light.range->in_metres());
  }
  if (light.type == LightType::spot) {
    // The falloff that KHR_lights_punctual recommends.
    const double outer = std::cos(light.outer_cone.in_radians());
    const double scale = 1 / std::max(std::cos(light.inner_cone.in_radians()) - outer, 1e-5);
    drawn.cone_scale = static_cast<float>(scale);
    drawn.cone_offset = static_cast<float>(-outer * scale);
  }
  return drawn;
}

}  // namespace

void collect_lights(const Scene& scene, const DVec3& eye, Layers layers,
                    std::vector<DrawLight>& lights) {
  const SceneData& data = SceneData::of(scene);
  lights.clear();
  for (std::size_t i = 0; i < data.lights.owners().size(); ++i) {
    const Light& light = data.lights.components()[i];
    if (light.intensity == 0 || !data.draws_node(data.lights.owners()[i], layers)) continue;
    lights.push_back(
        to_draw_light(light, data.hierarchy.world_matrix(data.lights.owners()[i]), eye));
  }
}

}  // namespace spinney
