// Marks what lies under a grid of pixels.

#include <spinney/spinney.hpp>

using namespace spinney;

int main() {
  Assets assets;
  Scene scene;
  const GeometryId torus = assets.geometries.add(make_torus({.radial_segments = 24}));
  scene.add_mesh(
      {torus, assets.materials.add({.base_color = srgb(32, 120, 150)}), scene.create("ring")});

  RenderOptions options = {.size = {320, 320}};
  const Viewpoint camera = viewpoint_of(scene, assets, options);
  options.camera = camera;
  std::vector<Affine> marks;
  for (int y = 10; y < 320; y += 20) {
    for (int x = 10; x < 320; x += 20) {
      const std::vector<RayHit> hits =
          raycast(scene, assets, ray_through(camera, options.size, x, y));
      if (!hits.empty()) marks.emplace_back(to_matrix({.translation = hits[0].point}));
    }
  }

  const Mesh mark = {assets.geometries.add(make_sphere(3_cm)),
                     assets.materials.add({.base_color = srgb(250, 190, 60)}), scene.create()};
  scene.add_mesh(mark, Instances(marks));
  save_image("picking.webp", render(scene, assets, options));
}
