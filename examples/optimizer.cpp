// A wall built in the most wasteful way, with a geometry and a material for each brick, and then
// merged into one batch.

#include <cstdio>
#include <spinney/spinney.hpp>

using namespace spinney;

int main() {
  Assets assets;
  Scene scene;
  for (int row = 0; row < 10; ++row) {
    for (int column = 0; column < 30 - row; ++column) {
      const float shade = static_cast<float>((7 * column + 3 * row * row) % 10) / 10;
      create_mesh(scene, assets.geometries.add(make_box({21_cm, 7_cm, 10_cm})),
                  assets.materials.add(
                      {.base_color = {0.35f + 0.4f * shade, 0.08f + 0.12f * shade, 0.05f}}),
                  {.transform = {{0.22 * column + 0.11 * row, 0.08 * row, 0}}});
    }
  }

  const OptimizeReport report = optimize_scene(scene, assets);
  std::printf("meshes: %zu, then %zu; geometries: %zu; pruned nodes: %zu\n", report.meshes_before,
              report.meshes_after, report.geometries, report.pruned_nodes);
  save_image("optimizer.webp",
             render(scene, assets, {.size = {900, 170}, .camera = Orbit{20_deg, 15_deg, 6_deg}}));
}
