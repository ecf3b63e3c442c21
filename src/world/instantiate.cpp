// A world in a scene, and what its time does there.

#include <algorithm>

#include "core/fail.hpp"
#include "core/srgb.hpp"
#include "spinney/scene/create.hpp"
#include "world/setting.hpp"
#include "world/sky/sky_cache.hpp"

namespace spinney {
namespace {

void pose_sun(Scene& scene, Entity node, const Sunlight& sun, const DVec3& to_light,
              const Vec3& filter) {
  if (!scene.contains(node) || scene.light(node) == nullptr) return;
  const float strength = std::max({filter.r, filter.g, filter.b});
  Light light = *scene.light(node);
  light.color = strength > 0 ? to_color(to_vector(sun.color) * (filter / strength)) : sun.color;
  light.intensity = sun.lux * strength;
  scene.set_light(node, light);
  scene.set_transform(node, look_at(DVec3(0), -to_light));
}

void pose_light(Scene& scene, const WorldInstance& instance, const Setting& setting,
                Duration time) {
  const DVec3 to_sun = world::toward_sun(setting, time);
  if (!setting.sky || world::is_gradient(*setting.sky)) {
    if (setting.sun) pose_sun(scene, instance.sun, *setting.sun, to_sun, Vec3(1));
    return;
  }
  const world::Daylight now = world::daylight_for(to_sun);
  if (setting.sun) {
    pose_sun(scene, instance.sun, *setting.sun, now.is_moonlit() ? -to_sun : to_sun,
             now.light_filter);
  }
  if (std::optional<Fog> fog = scene.fog(); fog && setting.fog && instance.owns_fog) {
    const Vec3 tint = to_vector(setting.fog->color) / to_vector(haze_color(*setting.sky));
    fog->color = to_color(glm::min(tint * now.fog_color(), 1.0f));
    scene.set_fog(fog);
  }
}

void pose_cameras(Scene& scene, const WorldInstance& instance, const Setting& setting,
                  Duration time) {
  for (std::size_t i = 0; i < std::min(instance.cameras.size(), setting.cameras.size()); ++i) {
    if (setting.cameras[i].path.empty() || !scene.contains(instance.cameras[i])) continue;
    const Waypoint place = waypoint_at(setting.cameras[i], time);
    scene.set_transform(instance.cameras[i], look_at(place.eye, place.target));
  }
}

}  // namespace

WorldInstance instantiate(Scene& scene, Field field, const Setting& setting) {
  if (setting.wind) field.set_wind(*setting.wind);
  WorldInstance instance = {scene.create("world"), {}, {}, setting.fog && !scene.fog()};
  try {
    instance.sky = std::make_shared<detail::SkyCache>();
    if (const std::optional<Sunlight>& sun = setting.sun) {
      instance.sun = create_light(
          scene, {.cast_shadow = true, .shadow = {.size = sun->shadow_size, .first_cascade = 16_m}},
          {"sun", {}, instance.root});
    }
    for (const WorldCamera& camera : setting.cameras) {
      instance.cameras.push_back(
          create_camera(scene, {Perspective{camera.vertical_fov}},
                        {camera.name, look_at(camera.eye, camera.target), instance.root}));
    }
    if (instance.owns_fog) scene.set_fog(setting.fog);
    pose_cameras(scene, instance, setting, {});
    pose_light(scene, instance, setting, {});
  } catch (...) {
    if (instance.owns_fog) scene.set_fog(std::nullopt);
    scene.destroy(instance.root);
    throw;
  }
  if (!scene.active_camera() && !instance.cameras.empty()) {
    scene.set_active_camera(instance.cameras[0]);
  }
  scene.set_field(instance.root, std::move(field));
  return instance;
}

void pose_world(Scene& scene, const WorldInstance& instance, const Setting& setting,
                Duration time) {
  Field* field = scene.contains(instance.root) ? scene.field(instance.root) : nullptr;
  if (field == nullptr) fail("the world is not in this scene");
  field->set_time(time);
  pose_light(scene, instance, setting, time);
  pose_cameras(scene, instance, setting, time);
}

Environment set_world_time(Scene& scene, const WorldInstance& instance, const Setting& setting,
                           Duration time, int threads) {
  pose_world(scene, instance, setting, time);
  return make_environment(instance, setting, time, threads);
}

}  // namespace spinney
