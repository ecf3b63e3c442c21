// Decides which samples of masked and dissolving fragments show.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/masks.cpp"
#include <hwy/foreach_target.h>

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
      const Dissolve kept = tile.object_of(fragments.ids[first + lane]).dissolve;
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
/// theirs, to change.
void test_alpha(const Tile& tile, const Program& program, const Fragments& fragments,
                std::uint32_t* places, RunStorage& storage) {
  Attributes wanted{.color = program.attributes.color};
  wanted.uvs[program.maps[base_color_slot].uv_set] =
      program.maps[base_color_slot].texture != nullptr;
  const Run run = storage.for_fragments(fragments);
  interpolate(tile, *program.geometry, wanted, fragments, storage.triangles, run);
  std::array<Float3, max_packets> alphas;
  const std::span<const SamplePosition> samples = tile.setup->samples;
  find_cut_out(program, samples.size() > 1, run, alphas);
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
  }
}

/// Writes one sample of each of a run's fragments that still covers it.
void write_fragments(Tile& tile, std::size_t first, std::size_t count, std::size_t sample) {
  const FragmentQueue& queue = tile.queue;
  std::array<std::uint32_t, shading_run + max_lanes> numbers;
  std::size_t covering = 0;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Int number = splat(static_cast<int>(first + i)) + lane_numbers();
    const IntMask covers =
        hn::TestBit(load(&queue.places[first + i]), splat(1 << (coverage_shift + sample)));
    covering += pack(number, hn::And(covers, number < splat(static_cast<int>(first + count))),
                     &numbers[covering]);
  }
  std::uint64_t blocks = 0;
  for (const std::uint32_t i : std::span(numbers).first(covering)) {
    const std::uint32_t pixel = queue.places[i] & pixel_mask;
    tile.write_sample(sample * plane_stride + pixel, queue.depths[sample][i], queue.ids[i]);
    blocks |= std::uint64_t{1} << (pixel / block_pixels);
  }
  tile.stale_blocks |= blocks;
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
  RunStorage storage;
  for (std::size_t first = 0; first < fragments.count; first += shading_run) {
    const Fragments run = fragments.part(first, shading_run);
    if (is_masked) test_alpha(tile, *queue.program, run, &queue.places[first], storage);
    for (std::size_t sample = 0; sample < tile.setup->samples.size(); ++sample) {
      write_fragments(tile, first, run.count, sample);
    }
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
