// The steps of a tile, for each kind of pass, and the choice of an instruction set.

#include "render/cpu/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/kernels.cpp"
#include <hwy/foreach_target.h>

#include <atomic>
#include <cstdlib>
#include <vector>
#include "render/cpu/raster/raster-inl.hpp"
#include "render/cpu/shade/shade-inl.hpp"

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

Kernels own_kernels() {
  return {hwy::TargetName(HWY_TARGET), run_bin_job, draw_tile, develop_pixels};
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spinney::cpu {
namespace {

// Highway's own choice is in its shared library, whose 1.0 spends 6 ms timing a clock as it loads.
std::vector<Kernels> find_kernels() {
  std::vector<Kernels> found;
#if HWY_ARCH_X86
  const auto add = [&](bool is_supported, Kernels (*compiled)()) {
    if (is_supported && compiled != nullptr) found.push_back(compiled());
  };
  const char* wants_avx512 = std::getenv("SPINNEY_AVX512");
  __builtin_cpu_init();
  const bool has_sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
  const bool has_avx2 = has_sse4 && __builtin_cpu_supports("avx2") &&
                        __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  const bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  add(has_avx512 && (wants_avx512 == nullptr || wants_avx512 != std::string_view("0")),
      HWY_CHOOSE_AVX3(own_kernels));
  add(has_avx2, HWY_CHOOSE_AVX2(own_kernels));
  add(has_sse4, HWY_CHOOSE_SSE4(own_kernels));
#endif
  // What the compiler's own flags allow.
  const Kernels baseline = HWY_STATIC_DISPATCH(own_kernels)();
  if (found.empty() || found.back().name != baseline.name) found.push_back(baseline);
  return found;
}

std::atomic<const Kernels*>& kernels_in_use() {
  static std::atomic<const Kernels*> in_use = supported_kernels().data();
  return in_use;
}

}  // namespace

std::span<const Kernels> supported_kernels() {
  // Never destroyed, since other threads may still draw as the process ends.
  static const auto* const supported = new std::vector(find_kernels());
  return *supported;
}

const Kernels& kernels() { return *kernels_in_use(); }

void use_kernels(const Kernels& chosen) { kernels_in_use() = &chosen; }

}  // namespace spinney::cpu
#endif
