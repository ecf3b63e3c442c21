// Decides which samples of masked and dissolving fragments show.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/masks.cpp"
#include <hwy/foreach_target.h>

#include <bit>
#include "cpu/raster-inl.hpp"
#include "cpu/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// Takes from the queued fragments the samples that their objects have dissolved from.
void dissolve(Tile& tile) {
  FragmentQueue& queue = tile.queue;
  const Rect pixels = tile.pixels();
  for (std::size_t i = 0; i < queue.count; ++i) {
    const Dissolve kept = tile.slots[queue.ids[i] >> slot_shift].object.dissolve;
    std::uint32_t& place = queue.places[i];
    const std::uint32_t x =
        static_cast<std::uint32_t>(pixels.left) + ((place >> 3 & 56) | (place & 7));
    const std::uint32_t y =
        static_cast<std::uint32_t>(pixels.top) + ((place >> 6 & 56) | (place >> 3 & 7));
    for (std::uint32_t sample = 0; sample < tile.setup->samples.size(); ++sample) {
      const std::uint32_t dither = dither_at(x, y, sample);
      place &=
          ~(std::uint32_t{dither < kept.from || dither >= kept.to} << (coverage_shift + sample));
    }
  }
}

}  // namespace

void flush_masked(Tile& tile) {
  FragmentQueue& queue = tile.queue;
  if (queue.count == 0) return;
  if (queue.dissolves) dissolve(tile);
  const Fragments fragments = queue.padded();
  const bool is_masked = queue.program->phase == masked_phase;
  tile.costs.counters[alpha_tests] += is_masked ? fragments.count : 0;
  queue.count = 0;
  const std::size_t samples = tile.setup->samples.size();
  std::uint64_t blocks = 0;
  for (std::size_t first = 0; first < fragments.count; first += shading_run) {
    const Fragments run = fragments.part(first, shading_run);
    for (std::uint64_t passed = is_masked ? test_alpha(tile, *queue.program, run)
                                          : ~std::uint64_t{0} >> (shading_run - run.count);
         passed != 0; passed &= passed - 1) {
      const std::size_t i = first + static_cast<std::size_t>(std::countr_zero(passed));
      const std::size_t pixel = queue.places[i] & pixel_mask;
      for (std::size_t sample = 0; sample < samples; ++sample) {
        if (covers(queue.places[i], sample)) {
          tile.write_sample(sample * plane_stride + pixel, queue.depths[sample][i], queue.ids[i]);
        }
      }
      blocks |= std::uint64_t{1} << (pixel / block_pixels);
    }
  }
  tile.stale_blocks |= blocks;
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
