// A picture, a depth map and instance masks from an OpenCV camera.

#include <cstdio>
#include <spinney/spinney.hpp>

using namespace spinney;

int main() {
  Assets assets;
  Scene scene;
  std::vector<Affine> places;
  for (int i = -2; i <= 2; ++i) places.emplace_back(to_matrix({.translation = {0.5 * i, 0, 0}}));
  const Mesh ball = {assets.geometries.add(make_sphere(20_cm)), assets.materials.add({}),
                     scene.create("ball")};
  scene.add_mesh(ball, Instances(places));

  const Intrinsics lens = {.fx = 600, .fy = 600, .cx = 320, .cy = 240};
  const RenderOptions options = {.size = {640, 480},
                                 .camera = from_opencv(lens, {.translation = {0, 0, 3}})};
  Engine engine;
  save_image("synthetic_data.png", engine.render(scene, assets, options));

  const Surfaces surfaces = engine.render_surfaces(scene, assets, options);
  const std::uint32_t id = surfaces.ids.at(320, 240);
  const IdRange* range = surfaces.range_of(id);
  if (range == nullptr) return 1;
  std::printf("instance %u is %.2f m ahead\n", id - range->first_id, surfaces.depth.at(320, 240));
}
