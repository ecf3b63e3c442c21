#include "engine/engine_state.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/lap_clock.hpp"
#include "render/cpu/cpu_renderer.hpp"

namespace spinney {

void stop_if_cancelled(const Progress* progress) {
  if (progress != nullptr && progress->is_cancelled()) {
    fail(ErrorKind::cancelled, "it was cancelled");
  }
}

EngineState::EngineState(const EngineOptions& options) : workers(options.threads) {
  const RendererMaker* maker = RendererMaker::of(options.backend);
  renderer = maker != nullptr ? maker->make(workers) : make_default_renderer(workers);
}

DrawList EngineState::build(const Scene& scene, const Assets& assets, const PassRequest& request) {
  LapClock clock;
  const DrawList list = builder.build(scene, assets, request);
  list_ms += clock.lap();
  return list;
}

void EngineState::draw(const Scene& scene, const Assets& assets, PassRequest request) {
  stop_if_cancelled(request.progress);
  request.shares_visibility = renderer->draws_every_output() && !request.is_traced();
  DrawList list = build(scene, assets, request);
  const Target::SurfaceViews& views = request.target.surfaces;
  std::span<const Pass> surfaces;
  if (!request.shares_visibility && !views.empty()) {
    surfaces = list.passes.last(1);
    list.passes = list.passes.first(list.passes.size() - 1);
  }
  if (request.is_traced()) {
    if (!tracer) tracer = std::make_unique<trace::Tracer>(workers);
    tracer->draw({list, builder.world(), request.quality, request.tracing, cpu_renderer()});
    list.passes = {};
  }
  const std::shared_ptr<Fence> fence = list.passes.empty() ? nullptr : renderer->draw(list);
  try {
    const bool needs_cpu =
        request.needs_every_output || !views.triangles.empty() || !views.base_color.empty();
    const std::shared_ptr<Fence> second =
        surfaces.empty()
            ? nullptr
            : (needs_cpu ? cpu_renderer() : *renderer).draw({surfaces, request.progress, 0});
    if (second) second->wait();
  } catch (...) {
    if (fence) fence->wait();  // Or the device would write to memory that the caller has freed.
    throw;
  }
  if (fence) fence->wait();
  stop_if_cancelled(request.progress);
}

std::vector<StageCost> EngineState::take_costs() {
  std::vector<StageCost> costs = renderer->take_costs();
  costs.insert(costs.begin(),
               {{"update", std::exchange(update_ms, 0)}, {"list", std::exchange(list_ms, 0)}});
  if (tracer) std::ranges::copy(tracer->take_costs(), std::back_inserter(costs));
  for (const std::unique_ptr<EngineState>& other : single_threaded) {
    for (const StageCost& cost : other ? other->take_costs() : std::vector<StageCost>()) {
      const auto same = std::ranges::find(costs, cost.name, &StageCost::name);
      if (same == costs.end()) continue;
      same->milliseconds += cost.milliseconds;
      same->count += cost.count;
    }
  }
  return costs;
}

Renderer& EngineState::cpu_renderer() {
  if (renderer->draws_every_output()) return *renderer;
  if (!spare_cpu_renderer) spare_cpu_renderer = std::make_unique<cpu::CpuRenderer>(workers);
  return *spare_cpu_renderer;
}

void EngineState::for_each_on_one_thread(std::size_t count,
                                         FunctionRef<void(std::size_t, EngineState&)> body) {
  if (workers.count() == 1) {
    for (std::size_t index = 0; index < count; ++index) body(index, *this);
    return;
  }
  single_threaded.resize(workers.count());
  workers.for_each(count, [&](std::size_t index, std::size_t worker) {
    std::unique_ptr<EngineState>& own = single_threaded[worker];
    if (!own) own = std::make_unique<EngineState>(EngineOptions{.threads = 1});
    own->workers.run([&] { body(index, *own); });
  });
}

}  // namespace spinney
