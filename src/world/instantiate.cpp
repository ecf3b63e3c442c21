#include "spinney/scene/create.hpp"
#include "spinney/world/world.hpp"

namespace spinney {

WorldInstance instantiate(Scene& scene, Field field, const Setting& setting) {
  WorldInstance instance = {scene.create("world"), {}, {}};
  try {
    if (const std::optional<Sunlight>& sun = setting.sun) {
      instance.sun = create_light(
          scene,
          {.color = sun->color,
           .intensity = sun->lux,
           .cast_shadow = true,
           .shadow = {.size = sun->shadow_size, .first_cascade = 16_m}},
          {"sun", look_at(DVec3(0), -direction_at(sun->azimuth, sun->elevation)), instance.root});
    }
    for (const WorldCamera& camera : setting.cameras) {
      instance.cameras.push_back(
          create_camera(scene, {Perspective{camera.vertical_fov}},
                        {camera.name, look_at(camera.eye, camera.target), instance.root}));
    }
    if (!scene.fog()) scene.set_fog(setting.fog);
  } catch (...) {
    scene.destroy(instance.root);
    throw;
  }
  if (!scene.active_camera() && !instance.cameras.empty()) {
    scene.set_active_camera(instance.cameras[0]);
  }
  scene.set_field(instance.root, std::move(field));
  return instance;
}

}  // namespace spinney
