// The layers of a material: none, a clear coat, a sheen, clear, tinted and frosted glass.

#include <spinney/spinney.hpp>

using namespace spinney;

int main() {
  Assets assets;
  Scene scene;
  const Color red = srgb(190, 40, 30);
  const std::vector<Material> materials = {
      {.base_color = red},
      {.base_color = red, .clearcoat = 1},
      {.base_color = srgb(70, 10, 20),
       .roughness = 0.9f,
       .sheen_color = srgb(255, 130, 130),
       .sheen_roughness = 0.4f},
      {.roughness = 0, .transmission = 1, .thickness = 1.2_m},
      {.roughness = 0,
       .transmission = 1,
       .thickness = 1.2_m,
       .attenuation_color = srgb(60, 190, 160),
       .attenuation_distance = 1.5_m},
      {.roughness = 0.4f, .transmission = 1, .thickness = 1.2_m}};
  const GeometryId ball = assets.geometries.add(make_sphere({1_m, 64, 32}));
  double x = -6;
  for (const Material& material : materials) {
    create_mesh(scene, ball, assets.materials.add(material), {.transform = {{x, 0, 0}}});
    x += 2.4;
  }

  const TextureId checks = assets.textures.add(
      make_checkerboard({.size = 1024, .squares = 32, .second = {0.4f, 0.4f, 0.4f}}));
  create_mesh(scene, assets.geometries.add(make_plane({20_m, 20_m})),
              assets.materials.add({.base_color_map = {checks}}), {.transform = {{0, 0, -2}}});
  save_image("layers.webp", render(scene, assets,
                                   {.size = {900, 180},
                                    .camera = Viewpoint{{{0, 0, 30}}, {Perspective{5.7_deg}}}}));
}
