#include "cpu/cpu_renderer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/cpu_renderer.cpp"
#include <hwy/foreach_target.h>

#include <utility>
#include "cpu/raster-inl.hpp"
#include "cpu/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

void draw_tile(const Setup& setup, std::size_t index, std::span<const Bins> bins, Tile& tile) {
  const bool has_items = tile.begin(setup, index, bins);
  const bool wants_color = !setup.pass->target.color.empty();
  const bool is_empty = !has_items && !setup.shows_environment();
  if (is_empty || !wants_color) write_empty(tile);
  if (is_empty) return;

  clear_visibility(tile);
  rasterize_solid(tile, opaque_phase);
  rasterize_solid(tile, masked_phase);  // After opaque, so that depth spares most alpha tests.
  if (wants_color) clear_color(tile);
  shade_visible(tile);
  blend_translucent(tile);
  if (wants_color) resolve(tile);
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

void CpuRenderer::draw(const DrawList& list) {
  counters_ = {};
  for (const Pass& pass : list.passes) draw_pass(pass);
}

void CpuRenderer::draw_pass(const Pass& pass) {
  setup_.build(pass, workers_);
  plan_bin_jobs(setup_, jobs_);
  for (Bins& bins : bins_) bins.reset(setup_);
  workers_.for_each(jobs_.size(), [&](std::size_t job, std::size_t worker) {
    HWY_DYNAMIC_DISPATCH(run_bin_job)(setup_, jobs_[job], bins_[worker]);
  });

  workers_.for_each(setup_.tile_count(), [&](std::size_t index, std::size_t worker) {
    std::unique_ptr<Tile>& tile = tiles_[worker];
    if (!tile) tile = std::make_unique_for_overwrite<Tile>();
    HWY_DYNAMIC_DISPATCH(draw_tile)(setup_, index, bins_, *tile);
  });

  for (std::size_t worker = 0; worker < bins_.size(); ++worker) {
    for (std::size_t i = 0; i < counter_count; ++i) {
      counters_[i] += bins_[worker].counters[i] +
                      (tiles_[worker] ? std::exchange(tiles_[worker]->counters[i], 0) : 0);
    }
  }
}

}  // namespace spinney::cpu
#endif
