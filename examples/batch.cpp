// Three geometries with one material, of which some instances are hidden and some deleted.

#include <array>
#include <spinney/spinney.hpp>

using namespace spinney;

int main() {
  Assets assets;
  Scene scene;
  const std::array shapes = {assets.geometries.add(make_box(0.62_m)),
                             assets.geometries.add(make_sphere(0.4_m)),
                             assets.geometries.add(make_cone({.radius = 0.4_m, .height = 0.8_m}))};
  const std::array colors = {srgb(230, 90, 50), srgb(250, 190, 60), srgb(32, 120, 150),
                             srgb(70, 150, 70)};

  BatchedMesh& batch = *scene.batch(scene.add_batch(assets.materials.add({}), scene.create()));
  for (std::size_t row = 0; row < colors.size(); ++row) {
    for (std::size_t column = 0; column < 17; ++column) {
      const std::uint32_t index = batch.add_instance(shapes[(row + column) % shapes.size()]);
      batch.set_matrix(index, Transform{{column, row, 0}, rotation_about({0, 1, 0}, 30_deg)});
      batch.set_color(index, colors[row]);
    }
  }
  batch.set_visible(20, false);
  batch.delete_instance(47);

  save_image("batch.webp",
             render(scene, assets, {.size = {900, 230}, .camera = Orbit{0_deg, 20_deg, 4_deg}}));
}
