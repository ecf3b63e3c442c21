#include "cpu/cpu_renderer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/cpu_renderer.cpp"
#include <hwy/foreach_target.h>

#include <utility>
#include "cpu/raster-inl.hpp"
#include "cpu/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

namespace {

void find_what_shows(Tile& tile) {
  clear_visibility(tile);
  if (tile.setup->pass->target.kept.loads_depth) load_depth(tile);
  rasterize_solid(tile, opaque_phase);
  tile.end_stage(opaque_stage);
  rasterize_solid(tile, masked_phase);  // After opaque, so that depth spares most alpha tests.
  tile.end_stage(masked_stage);
}

void draw_color(Tile& tile, bool has_items) {
  const KeptSamples& kept = tile.setup->pass->target.kept;
  if (!has_items && kept.loads_color && (kept.loads_depth || !kept.stores)) return;
  if (!has_items && !tile.setup->shows_environment() && !kept.loads_color && !kept.stores) {
    write_empty(tile);
    return;
  }
  find_what_shows(tile);
  clear_color(tile);
  shade_visible(tile);
  tile.end_stage(shade_stage);
  blend_translucent(tile);
  tile.end_stage(blend_stage);
  resolve(tile);
  if (kept.stores) store_depth(tile);
}

void draw_surfaces(Tile& tile, bool has_items) {
  write_empty(tile);
  if (!has_items) return;
  find_what_shows(tile);
  shade_visible(tile);
  tile.end_stage(shade_stage);
}

void draw_radiance(Tile& tile) {
  find_what_shows(tile);
  clear_color(tile);
  shade_visible(tile);
  tile.end_stage(shade_stage);
  write_radiance(tile);
}

void draw_shadow_map(Tile& tile) {
  find_what_shows(tile);
  write_shadow_depths(tile);
}

}  // namespace

void draw_tile(const Setup& setup, std::size_t index, std::span<const Bins> bins, Tile& tile) {
  tile.clock.lap();
  const bool has_items = tile.begin(setup, index, bins);
  tile.end_stage(bin_stage);
  switch (setup.pass->target.kind) {
    case Target::Kind::color: draw_color(tile, has_items); break;
    case Target::Kind::radiance: draw_radiance(tile); break;
    case Target::Kind::surfaces: draw_surfaces(tile, has_items); break;
    case Target::Kind::shadow_map: draw_shadow_map(tile); break;
  }
  tile.end_stage(resolve_stage);
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spinney::cpu {

HWY_EXPORT(run_bin_job);
HWY_EXPORT(draw_tile);

CpuRenderer::CpuRenderer(Workers& workers, bool culls)
    : workers_(workers), bins_(workers.count()), tiles_(workers.count()) {
  setup_.culls = culls;
}

CpuRenderer::~CpuRenderer() = default;

std::shared_ptr<Delivery> CpuRenderer::draw(const DrawList& list) {
  LapClock clock;
  for (std::size_t index = 0; index < list.passes.size(); ++index) {
    setup_.build(list, index, intermediates_, workers_);
    draw_pass(setup_.pass->target.kind == Target::Kind::shadow_map ? shadows_ : pictures_, clock);
    if (setup_.radiance != nullptr) setup_.radiance->blur(workers_);
  }
  return nullptr;
}

void CpuRenderer::draw_pass(Costs& costs, LapClock& clock) {
  plan_bin_jobs(setup_, jobs_);
  for (Bins& bins : bins_) bins.reset(setup_);
  costs.milliseconds[set_up_stage] += clock.lap();

  workers_.for_each(jobs_.size(), [&](std::size_t job, std::size_t worker) {
    LapClock job_clock;
    HWY_DYNAMIC_DISPATCH(run_bin_job)(setup_, jobs_[job], bins_[worker]);
    bins_[worker].costs.milliseconds[bin_stage] += job_clock.lap();
  });

  workers_.for_each(setup_.tile_count(), [&](std::size_t index, std::size_t worker) {
    std::unique_ptr<Tile>& tile = tiles_[worker];
    if (!tile) tile = std::make_unique_for_overwrite<Tile>();
    HWY_DYNAMIC_DISPATCH(draw_tile)(setup_, index, bins_, *tile);
  });

  clock.lap();
  for (std::size_t worker = 0; worker < bins_.size(); ++worker) {
    costs += std::exchange(bins_[worker].costs, {});
    if (tiles_[worker]) costs += std::exchange(tiles_[worker]->costs, {});
  }
}

std::vector<StageCost> CpuRenderer::take_costs() {
  const auto [counts, times] = std::exchange(pictures_, {});
  const auto [shadow_counts, shadow_times] = std::exchange(shadows_, {});
  return {{"set up", times[set_up_stage] + shadow_times[set_up_stage]},
          {"bin shadows", shadow_times[bin_stage], true, shadow_counts[binned_items], "items"},
          {"draw shadows",
           shadow_times[opaque_stage] + shadow_times[masked_stage] + shadow_times[resolve_stage],
           true, shadow_counts[rasterized_triangles], "triangles"},
          {"bin", times[bin_stage], true, counts[binned_items], "items"},
          {"rasterize", times[opaque_stage], true, counts[rasterized_triangles], "triangles"},
          {"masks and plants", times[masked_stage], true, counts[alpha_tests], "alpha tests"},
          {"shade", times[shade_stage], true, counts[shaded_fragments], "fragments"},
          {"blend", times[blend_stage], true},
          {"resolve", times[resolve_stage], true}};
}

}  // namespace spinney::cpu
#endif
