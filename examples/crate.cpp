#include <spinney/spinney.hpp>

using namespace spinney::literals;

int main() {
  spinney::Assets assets;
  spinney::Scene scene;
  const auto box = assets.geometries.add(spinney::make_box(1.0_m));
  const auto paint = assets.materials.add({.base_color = spinney::srgb(255, 140, 40)});
  scene.add_mesh({box, paint, scene.create("crate")});
  spinney::save_image("crate.png", spinney::render(scene, assets, {.size = {1024, 768}}));
}
