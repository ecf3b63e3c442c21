// The fixed cost of a picture of the size that training data has.

#include <benchmark/benchmark.h>

#include "spinney/spinney.hpp"

namespace spinney {
namespace {

/// A lit box with a shadow map, from so far that it covers a few pixels.
void small_picture(benchmark::State& state) {
  Assets assets;
  Scene scene;
  const MeshId box =
      scene.add_mesh({assets.geometries.add(make_box()), assets.materials.add({}), scene.create()});
  scene.set_mesh_renderer(box, {.cast_shadow = true, .receive_shadow = true});
  scene.set_light(scene.create({}, look_at({1, 2, 3}, DVec3(0))), {.cast_shadow = true});
  const RenderOptions options = {.size = {224, 224},
                                 .camera = Viewpoint{look_at({40, 30, 50}, DVec3(0)), {}}};
  Engine engine({.threads = static_cast<int>(state.range(0))});
  Image picture;
  while (state.KeepRunning()) engine.render(scene, assets, options, picture);
}
BENCHMARK(small_picture)
    ->ArgName("threads")
    ->Arg(1)
    ->Arg(2)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace spinney
