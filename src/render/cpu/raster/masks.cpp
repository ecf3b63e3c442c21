// Decides which samples of masked and dissolving fragments show.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/masks.cpp"
#include <hwy/foreach_target.h>

#include <bit>
#include "render/cpu/raster/raster-inl.hpp"
#include "render/cpu/shade/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// Takes from the queued fragments the samples that their objects have dissolved from.
void dissolve(Tile& tile, const Fragments& fragments) {
  const Rect pixels = tile.pixels();
  for (std::size_t first = 0; first < fragments.count; first += lanes) {
    PerLane<std::uint32_t> ranges;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const Dissolve kept = tile.slots[fragments.ids[first + lane] >> slot_shift].object.dissolve;
      ranges[lane] = std::uint32_t{kept.to} << 16 | kept.from;
    }
    const Int from = load(ranges.data()) & splat(0xffff);
    const Int to = hn::ShiftRight<16>(load(ranges.data()));
    Int place = load(fragments.places + first);
    Int phase = (column_of(place) + splat(pixels.left)) * splat(dither_steps[0]) +
                (row_of(place) + splat(pixels.top)) * splat(dither_steps[1]);
    for (std::size_t sample = 0; sample < tile.setup->samples.size(); ++sample) {
      const Int dither = hn::ShiftRight<8>(phase) & splat(255);
      place = hn::AndNot(hn::IfThenZeroElse(hn::AndNot(from > dither, to > dither),
                                            splat(1 << (coverage_shift + sample))),
                         place);
      phase = phase + splat(dither_steps[2]);
    }
    store(place, &tile.queue.places[first]);
  }
}

/// Takes from a run's fragments the samples that their material's cutoff cuts away. `places` are
/// theirs, to change. Returns a bit for each that has any left.
std::uint64_t test_alpha(const Tile& tile, const Program& program, const Fragments& fragments,
                         std::uint32_t* places, RunStorage& storage) {
  static_assert(shading_run == 64);
  Attributes wanted{.color = program.attributes.color};
  wanted.uvs[program.maps[base_color_slot].uv_set] =
      program.maps[base_color_slot].texture != nullptr;
  const Run run = storage.for_fragments(fragments);
  interpolate(tile, *program.geometry, wanted, fragments, storage.triangles, run);
  std::array<Float3, max_packets> alphas;
  find_cut_out(program, run, alphas);
  const std::span<const SamplePosition> samples = tile.setup->samples;
  std::uint64_t passed = 0;
  for (std::size_t i = 0; i < run.size(); ++i) {
    Int place = load(places + i * lanes);
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
      const Vec2 offset = Vec2(samples[sample].x, samples[sample].y) / float{subpixels} - 0.5f;
      const Float alpha =
          alphas[i].z + alphas[i].x * splat(offset.x) + alphas[i].y * splat(offset.y);
      const IntMask passes = for_ints(hn::ZeroIfNegative(alpha) >= splat(program.alpha_cutoff));
      place = hn::AndNot(hn::IfThenZeroElse(passes, splat(1 << (coverage_shift + sample))), place);
    }
    store(place, places + i * lanes);
    passed |= std::uint64_t{bits_of(hn::ShiftRight<coverage_shift>(place) != splat(0))}
              << (i * lanes);
  }
  return passed & ~std::uint64_t{0} >> (shading_run - fragments.count);
}

/// Writes one of the queued fragments.
HWY_INLINE void write_fragment(Tile& tile, std::size_t i) {
  const FragmentQueue& queue = tile.queue;
  for (unsigned samples = queue.places[i] >> coverage_shift; samples != 0; samples &= samples - 1) {
    const auto sample = static_cast<std::size_t>(std::countr_zero(samples));
    tile.write_sample(sample * plane_stride + (queue.places[i] & pixel_mask),
                      queue.depths[sample][i], queue.ids[i]);
  }
}

}  // namespace

void flush_masked(Tile& tile) {
  FragmentQueue& queue = tile.queue;
  if (queue.count == 0) return;
  const Fragments fragments = queue.padded();
  if (queue.dissolves) dissolve(tile, fragments);
  const bool is_masked = queue.program->phase != opaque_phase;
  tile.costs.counters[alpha_tests] += is_masked ? fragments.count : 0;
  queue.count = 0;
  std::uint64_t blocks = 0;
  RunStorage storage;
  for (std::size_t first = 0; first < fragments.count; first += shading_run) {
    const Fragments run = fragments.part(first, shading_run);
    for (std::uint64_t passed =
             is_masked ? test_alpha(tile, *queue.program, run, &queue.places[first], storage)
                       : ~std::uint64_t{0} >> (shading_run - run.count);
         passed != 0; passed &= passed - 1) {
      const std::size_t i = first + static_cast<std::size_t>(std::countr_zero(passed));
      write_fragment(tile, i);
      blocks |= std::uint64_t{1} << ((queue.places[i] & pixel_mask) / block_pixels);
    }
  }
  tile.stale_blocks |= blocks;
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
