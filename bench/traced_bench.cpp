// What the traced qualities cost at 640 × 480, in a furnished room and out of doors.

#include <benchmark/benchmark.h>

#include "heap.hpp"

namespace spinney {
namespace {

/// Closes the heap in, with a glowing panel for its only light.
void build_room(Heap& heap) {
  create_mesh(heap.scene, heap.assets.geometries.add(make_box({6_m, 6_m, 6_m})),
              heap.assets.materials.add({.base_color = {0.7f, 0.7f, 0.7f}, .side = Side::back}));
  create_mesh(heap.scene, heap.assets.geometries.add(make_plane()),
              heap.assets.materials.add({.emissive = {1, 1, 1}, .emissive_strength = 20}),
              {.transform = {{0, 2.99, 0}, rotation_about({1, 0, 0}, 90_deg)}});
  heap.options.environment = Environment::none();
}

/// Against `fast`. One node moves in each frame, so the time includes keeping the trees current.
void traced(benchmark::State& state, Quality quality, bool is_indoors) {
  Heap heap(100);
  if (is_indoors) build_room(heap);
  heap.options.samples = 4;
  const Entity moving = create_mesh(heap.scene, heap.assets.geometries.add(make_sphere(0.2_m)),
                                    heap.assets.materials.add({}));
  RenderOptions options = heap.options;
  options.quality = quality;
  if (quality == Quality::best) options.tracing.paths = 4;
  Image picture;
  double height = 0.3;
  compare_in_turn(
      state, [&] { heap.engine.render(heap.scene, heap.assets, heap.options, picture); },
      [&] {
        heap.scene.set_transform(moving, {.translation = {0, height += 0.01, 0}});
        heap.engine.render(heap.scene, heap.assets, options, picture);
      });
}

void a_few_times(benchmark::internal::Benchmark* benchmark) {
  benchmark->Iterations(7)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(traced, good_outdoors, Quality::good, false)->Apply(a_few_times);
BENCHMARK_CAPTURE(traced, good_indoors, Quality::good, true)->Apply(a_few_times);
BENCHMARK_CAPTURE(traced, best_4_paths_outdoors, Quality::best, false)->Apply(a_few_times);
BENCHMARK_CAPTURE(traced, best_4_paths_indoors, Quality::best, true)->Apply(a_few_times);

}  // namespace
}  // namespace spinney
