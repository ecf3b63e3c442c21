// Columns in fog, with the shadows of a low sun, a spot light and a point light.

#include <spinney/spinney.hpp>

using namespace spinney;

int main() {
  Assets assets;
  Scene scene;
  const MaterialId stone =
      assets.materials.add({.base_color = srgb(225, 218, 205), .roughness = 0.9f});
  const auto add = [&](const Geometry& geometry, const Transform& place) {
    create_mesh(scene, assets.geometries.add(geometry), stone, {.transform = place},
                {.cast_shadow = true, .receive_shadow = true});
  };
  add(make_plane({400_m, 400_m}), {.rotation = rotation_about({1, 0, 0}, -90_deg)});
  const Geometry column =
      make_cylinder({.radius_top = 25_cm, .radius_bottom = 30_cm, .height = 3_m});
  for (int i = 0; i < 30; ++i) {
    for (const double x : {-2.0, 2.0}) add(column, {{x, 1.5, -3.0 * i}});
  }
  add(make_sphere(0.6_m), {{0, 0.6, -2.1}});
  add(make_torus({.radius = 0.7_m, .tube = 0.2_m}), {{5.5, 0.9, -3}});

  create_light(scene,
               {.type = LightType::hemisphere, .color = srgb(150, 175, 230), .intensity = 0.8f});
  create_light(scene, {.color = srgb(255, 225, 190), .intensity = 2.2f, .cast_shadow = true},
               {.transform = look_at(direction_at(-70_deg, 22_deg), {0, 0, 0})});
  create_light(
      scene,
      {.type = LightType::point, .color = srgb(255, 130, 50), .intensity = 22, .cast_shadow = true},
      {.transform = {{-0.6, 1.6, -5}}});
  create_light(scene,
               {.type = LightType::spot,
                .color = srgb(90, 190, 255),
                .intensity = 150,
                .inner_cone = 15_deg,
                .outer_cone = 22_deg,
                .cast_shadow = true},
               {.transform = look_at({7, 4.5, -6.5}, {5.5, 0.5, -3})});

  const Color haze = srgb(170, 184, 212);
  scene.set_fog(Fog{haze, ExponentialFog{0.024}});
  save_image(
      "shadows.webp",
      render(scene, assets,
             {.size = {900, 360},
              .camera = Viewpoint{look_at({4, 2.4, 9}, {1.6, 0.9, -4}), {Perspective{24_deg}}},
              .environment = Environment::none(),
              .background = haze}));
}
