#include "render/cpu/cpu_renderer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/cpu_renderer.cpp"
#include <hwy/foreach_target.h>

#include <algorithm>
#include <utility>
#include "render/cpu/raster/raster-inl.hpp"
#include "render/cpu/shade/shade-inl.hpp"
#include "render/cpu/shade/shadow_tiles.hpp"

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

void write_surfaces(Tile& tile) {
  write_visibility(tile);
  if (tile.setup->pass->target.surfaces.need_materials()) shade_surfaces(tile);
}

void draw_color(Tile& tile, bool has_items) {
  const Target& target = tile.setup->pass->target;
  const KeptSamples& kept = target.kept;
  if (!has_items && kept.loads_color && (kept.loads_depth || !kept.stores)) return;
  const bool is_path_traced = !tile.setup->pass->traced_pixels.empty();
  if (!has_items && !is_path_traced && !tile.setup->shows_environment() && !kept.loads_color &&
      !kept.stores) {
    write_empty(tile);
    return;
  }
  find_what_shows(tile);
  clear_color(tile);
  if (is_path_traced) load_traced_pixels(tile);
  shade_visible(tile);
  tile.end_stage(shade_stage);
  blend_translucent(tile);
  tile.end_stage(blend_stage);
  if (!target.color.empty()) resolve(tile);
  if (!target.radiance.empty()) write_radiance(tile);
  if (kept.stores) store_depth(tile);
  if (target.surfaces.empty()) return;
  rasterize_solid(tile, blended_phase);
  write_surfaces(tile);
}

void draw_surfaces(Tile& tile, bool has_items) {
  if (!has_items) {
    write_empty(tile);
    return;
  }
  find_what_shows(tile);
  write_surfaces(tile);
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

void draw_tile(const BinnedPass& pass, std::size_t index, Tile& tile) {
  tile.clock.lap();
  const bool has_items = tile.begin(pass.setup, index, pass.bins);
  tile.end_stage(bin_stage);
  switch (pass.setup.pass->target.kind) {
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
HWY_EXPORT(develop_pixels);

void develop(const Look& look, std::span<const Vec4> radiance, std::span<Pixel> pixels) {
  HWY_DYNAMIC_DISPATCH(develop_pixels)(look, radiance, pixels);
}

CpuRenderer::CpuRenderer(Workers& workers, bool culls)
    : workers_(workers), culls_(culls), tiles_(workers.count()) {}

CpuRenderer::~CpuRenderer() = default;

std::shared_ptr<Fence> CpuRenderer::draw(const DrawList& list) {
  std::vector<std::unique_ptr<ShadowTiles>>& shadow_maps = intermediates_.shadow_maps;
  const auto is_picture = [](const Pass& pass) {
    return pass.target.kind != Target::Kind::shadow_map;
  };
  const double share_of_pass =
      list.share / static_cast<double>(std::ranges::count_if(list.passes, is_picture));
  for (std::size_t index = 0; index < list.passes.size() && !list.is_cancelled(); ++index) {
    if (is_picture(list.passes[index])) {
      bin(list, index, pass_, pictures_);
      draw_tiles(list, pass_, share_of_pass, pictures_);
      if (pass_.setup.radiance != nullptr) pass_.setup.radiance->blur(workers_);
      continue;
    }
    while (shadow_maps.size() <= index) shadow_maps.push_back(std::make_unique<ShadowTiles>());
    ShadowTiles& map = *shadow_maps[index];
    bin(list, index, map.pass, shadows_);
    map.reset();
    if (!culls_) {
      draw_tiles(list, map.pass, 0, shadows_);
      map.mark_drawn();
    }
  }
  return nullptr;
}

void CpuRenderer::bin(const DrawList& list, std::size_t index, BinnedPass& pass, Costs& costs) {
  LapClock clock;
  pass.setup.culls = culls_;
  pass.setup.build(list, index, intermediates_, workers_);
  plan_bin_jobs(pass.setup, jobs_);
  pass.bins.resize(workers_.count());
  for (Bins& bins : pass.bins) bins.reset(pass.setup);
  costs.milliseconds[set_up_stage] += clock.lap();

  workers_.for_each(jobs_.size(), [&](std::size_t job, std::size_t worker) {
    if (list.is_cancelled()) return;
    LapClock job_clock;
    HWY_DYNAMIC_DISPATCH(run_bin_job)(pass.setup, jobs_[job], pass.bins[worker]);
    pass.bins[worker].costs.milliseconds[bin_stage] += job_clock.lap();
  });
  for (Bins& bins : pass.bins) costs += std::exchange(bins.costs, {});
}

void CpuRenderer::draw_tiles(const DrawList& list, const BinnedPass& pass, double share,
                             Costs& costs) {
  const std::size_t count = pass.setup.tile_count();
  const double before = list.progress != nullptr ? list.progress->share() : 0;
  workers_.for_each(count, [&](std::size_t index, std::size_t worker) {
    if (list.is_cancelled()) return;
    HWY_DYNAMIC_DISPATCH(draw_tile)(pass, index, Tile::made(tiles_[worker]));
    if (list.progress != nullptr) {
      list.progress->advance_to(before +
                                share * static_cast<double>(index) / static_cast<double>(count));
    }
  });
  for (const std::unique_ptr<Tile>& tile : tiles_) {
    if (!tile) continue;
    costs += std::exchange(tile->costs, {});
    if (tile->shadow_tile) shadows_ += std::exchange(tile->shadow_tile->costs, {});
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
          {"masks", times[masked_stage], true, counts[alpha_tests], "alpha tests"},
          {"shade", times[shade_stage], true, counts[shaded_fragments], "fragments"},
          {"blend", times[blend_stage], true},
          {"resolve", times[resolve_stage], true}};
}

}  // namespace spinney::cpu
#endif
