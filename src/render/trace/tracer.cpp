#include "render/trace/tracer.hpp"

#include "core/lap_clock.hpp"
#include "render/trace/hybrid_light.hpp"
#include "render/trace/path_tracer.hpp"

namespace spinney::trace {

struct Tracer::State {
  explicit State(Workers& workers) : scene(workers), hybrid(workers), path_tracer(workers) {}

  void draw_good(const Job& job);
  void draw_best(const Job& job);

  LitWorld scene;
  HybridLight hybrid;
  PathTracer path_tracer;
  std::vector<Pass> passes;
  double build_ms = 0;
  double gather_ms = 0;
};

void Tracer::State::draw_good(const Job& job) {
  constexpr double gathering_share = 0.9;
  const DrawList& list = job.list;
  LapClock clock;
  const double before = list.progress != nullptr ? list.progress->share() : 0;
  hybrid.prepare(scene, job.tracing, {{}, list.progress, gathering_share * list.share},
                 job.rasterizer);
  gather_ms += clock.lap();
  if (list.progress != nullptr) list.progress->advance_to(before + gathering_share * list.share);
  passes.assign(list.passes.begin(), list.passes.end());
  for (Pass& pass : passes) {
    pass.traced_light = &hybrid;
    // Bounced light comes with the environment's, so there must be one, however dark.
    if (pass.look.environment == nullptr) {
      pass.look.environment = CookedEnvironment::of(Environment::studio());
    }
  }
  job.rasterizer.draw({passes, list.progress, (1 - gathering_share) * list.share});
}

// The rasterizer finishes the picture, so fog, tone mapping and backgrounds are its own. It lays
// lines, points and particles over it, hidden by solid surfaces and dimmed by blended ones.
void Tracer::State::draw_best(const Job& job) {
  passes.assign(1, job.list.passes.back());
  Pass& pass = passes[0];
  pass.traced_pixels = path_tracer.draw(scene, job.tracing, job.list);
  pass.has_transmission = false;
  for (const std::vector<Batch>& batches : pass.batches) {
    for (const Batch& batch : batches) {
      if (!batch.is_overlay && is_transmissive(*pass.materials[batch.material].material)) {
        pass.leave_out(batch);
      }
    }
  }
  const auto has_overlays = [](const std::vector<Batch>& batches) {
    return std::ranges::any_of(batches, &Batch::is_overlay);
  };
  if (std::ranges::none_of(pass.batches, has_overlays)) {
    for (std::vector<Batch>& batches : pass.batches) batches.clear();
    pass.placements.clear();
    pass.plant_blocks.clear();
  }
  job.rasterizer.draw({passes, job.list.progress, 0});
}

Tracer::Tracer(Workers& workers) : state_(std::make_unique<State>(workers)) {}
Tracer::~Tracer() = default;

void Tracer::draw(const Job& job) {
  LapClock clock;
  state_->scene.update(job.world, job.list.passes.back());
  state_->build_ms += clock.lap();
  if (job.quality == Quality::good) {
    state_->draw_good(job);
  } else {
    state_->draw_best(job);
  }
}

std::vector<StageCost> Tracer::take_costs() {
  const PathTracer::Costs paths = state_->path_tracer.take_costs();
  return {{"build trees", std::exchange(state_->build_ms, 0), false,
           state_->scene.world.take_built_count(), "primitives"},
          {"gather", std::exchange(state_->gather_ms, 0)},
          {"trace", paths.tracing, false, paths.paths, "paths"},
          {"denoise", paths.denoising}};
}

}  // namespace spinney::trace
