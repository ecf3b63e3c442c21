// What labels cost beside colour. Each benchmark draws the plain picture and the labelled one in
// turn, and reports the ratio of their median times as "times_plain".

#include <benchmark/benchmark.h>

#include "heap.hpp"

namespace spinney {
namespace {

void compare_with_color(benchmark::State& state, Heap& heap, const RenderOptions& options,
                        const std::vector<Output>& outputs) {
  Image picture;
  Rendering rendering;
  const RenderBuffers buffers = rendering.buffers_for(options.size, outputs);
  compare_in_turn(
      state, [&] { heap.engine.render(heap.scene, heap.assets, heap.options, picture); },
      [&] { heap.engine.render_into(heap.scene, heap.assets, options, buffers); });
}

void labels(benchmark::State& state, const std::vector<Output>& outputs) {
  Heap heap(state.range(0));
  heap.options.flow_to = heap.engine.snapshot(heap.scene, heap.assets, heap.options);
  compare_with_color(state, heap, heap.options, outputs);
}

void labels_through_a_lens(benchmark::State& state) {
  Heap heap(state.range(0));
  RenderOptions bent = heap.options;
  Camera& camera = std::get<Viewpoint>(bent.camera).camera;
  camera = opencv_camera(opencv_intrinsics(camera, bent.size), {{-0.25, 0.09, 0.001, 0.001}});
  compare_with_color(state, heap, bent, {Output::color, Output::depth, Output::ids});
}

/// 32 cameras of 64 × 64 in one call, against one call for each.
void labels_of_many_cameras(benchmark::State& state) {
  Heap heap(state.range(0));
  heap.options.size = {64, 64};
  std::vector<Rendering> renderings(32);
  std::vector<RenderRequest> requests;
  requests.reserve(renderings.size());
  for (Rendering& rendering : renderings) {
    requests.push_back(
        {heap.options, rendering.buffers_for(heap.options.size, {Output::color, Output::depth})});
  }
  const auto one_by_one = [&] {
    for (const auto& [options, buffers] : requests) {
      heap.engine.render_into(heap.scene, heap.assets, options, buffers);
    }
  };
  compare_in_turn(state, one_by_one,
                  [&] { heap.engine.render_into(heap.scene, heap.assets, requests); });
}

void with_heaps(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgName("objects")->Arg(20)->Arg(300)->Iterations(150)->UseRealTime()->Unit(
      benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(labels, depth_and_ids, {Output::color, Output::depth, Output::ids})
    ->Apply(with_heaps);
BENCHMARK_CAPTURE(labels, objects, {Output::color, Output::ids, Output::objects})
    ->Apply(with_heaps);
BENCHMARK_CAPTURE(labels, flow, {Output::color, Output::flow, Output::occlusion})
    ->Apply(with_heaps);
BENCHMARK(labels_through_a_lens)->Apply(with_heaps);
BENCHMARK(labels_of_many_cameras)->Apply(with_heaps);

}  // namespace
}  // namespace spinney
