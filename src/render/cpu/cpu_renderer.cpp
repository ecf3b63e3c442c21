#include "render/cpu/cpu_renderer.hpp"

#include <algorithm>
#include <utility>

#include "render/cpu/kernels.hpp"
#include "render/cpu/shade/shadow_tiles.hpp"
#include "render/cpu/tile.hpp"

namespace spinney::cpu {

void develop(const Look& look, std::span<const Vec4> radiance, std::span<Pixel> pixels) {
  kernels().develop_pixels(look, radiance, pixels);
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
    kernels().run_bin_job(pass.setup, jobs_[job], pass.bins[worker]);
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
    kernels().draw_tile(pass, index, Tile::made(tiles_[worker]));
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
