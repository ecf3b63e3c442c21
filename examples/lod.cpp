// A row of balls, each with three levels of detail in three colours.

#include <array>
#include <spinney/spinney.hpp>

using namespace spinney;

int main() {
  Assets assets;
  Scene scene;
  const auto make_level = [&](int segments, const Color& color) {
    return Mesh{assets.geometries.add(
                    make_sphere({.width_segments = 2 * segments, .height_segments = segments})),
                assets.materials.add({.base_color = color})};
  };
  const std::array levels = {make_level(24, srgb(32, 120, 150)), make_level(6, srgb(250, 190, 60)),
                             make_level(3, srgb(230, 90, 50))};

  for (int ball = 0; ball < 7; ++ball) {
    Lod lod;
    Length distance = 0_m;
    for (Mesh mesh : levels) {
      mesh.node = scene.create();
      scene.add_mesh(mesh);
      lod.add_level({.node = mesh.node, .distance = distance, .hysteresis = 0.1});
      distance = distance + 16_m;
    }
    scene.set_lod(scene.create("ball", {.translation = {3.6 * ball, 0, -4.0 * ball}}), lod);
  }
  const Viewpoint camera = {look_at({-2, 1, 10}, {4.4, -0.2, -6}), {Perspective{17_deg}}};
  save_image("lod.webp", render(scene, assets, {.size = {900, 240}, .camera = camera}));
}
