#include "world/impostor_shade.hpp"

#include <algorithm>

#include "assets/model_data.hpp"
#include "spinney/engine/render.hpp"
#include "spinney/foliage/field.hpp"
#include "spinney/scene/create.hpp"

namespace spinney::world {
namespace {

/// The mean over what shows, with the eye and the sun each going round it.
double brightness_of(Engine& engine, Scene& scene, Entity sun, const DVec3& center, double size,
                     double distance) {
  constexpr int view_count = 24;
  glm::dvec2 sum(0);
  for (int view = 0; view < view_count; ++view) {
    scene.set_transform(
        sun, look_at(direction_at(20_deg + 360_deg * (6 * view) / view_count, 35_deg), DVec3(0)));
    const DVec3 eye = center + direction_at(360_deg * view / view_count, 8_deg) * distance;
    const Rendering rendering = engine.render_outputs(
        scene, {},
        {.size = {48, 48},
         .samples = 1,
         .camera = Viewpoint{look_at(eye, center), {Perspective{radians(size / distance)}}},
         .environment = Environment::none()},
        {Output::radiance});
    for (const Vec4& pixel : rendering.radiance.pixels) {
      sum += glm::dvec2(pixel.r + pixel.g + pixel.b, pixel.a);
    }
  }
  return sum.x / std::max(sum.y, 1.0);
}

}  // namespace

Model shaded_impostor(PlantType type, const DVec3& center, double size) {
  ModelData impostor = ModelData::of(type.levels.back().model);
  const double reach = 16 * (size + glm::length(center));
  // Its own distances may be too near for the whole plant to be seen from one side.
  for (PlantLevel& level : type.levels) {
    level.distance = level.distance * (reach / 2 / type.levels.back().distance.in_meters());
  }
  type.levels.back().distance = meters(reach);
  type.fade = 0;
  Field field;
  field.add(std::array{Plant{field.add_type(std::move(type))}});
  Scene scene;
  scene.set_field(scene.create(), std::move(field));
  // A world's usual light. So far away, its shadows have few texels for one plant.
  const Entity sun =
      create_light(scene, {.intensity = 6, .cast_shadow = true, .shadow = {.size = 128}});
  create_light(scene, {.type = LightType::ambient, .intensity = 1.5f});
  Engine engine({.threads = 1});
  const double mesh = brightness_of(engine, scene, sun, center, size, 0.9 * reach);
  const double card = brightness_of(engine, scene, sun, center, size, 1.1 * reach);
  if (mesh > 0 && mesh < card) {
    const auto shade = static_cast<float>(mesh / card);
    impostor.surfaces[0].material.base_color = {shade, shade, shade};
  }
  return ModelData::seal(std::move(impostor));
}

}  // namespace spinney::world
