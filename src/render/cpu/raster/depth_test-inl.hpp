// The depth test for triangles that are drawn a vector of pixels at a time.

#if defined(SPINNEY_CPU_DEPTH_TEST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINNEY_CPU_DEPTH_TEST_INL
#undef SPINNEY_CPU_DEPTH_TEST_INL
#else
#define SPINNEY_CPU_DEPTH_TEST_INL
#endif

#include <bit>

#include "render/cpu/raster/raster-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

/// One triangle at a vector of consecutive pixels.
template <std::size_t Samples>
struct Coverage {
  std::size_t pixel;  ///< The first.
  std::uint32_t id;
  std::array<FloatMask, Samples> is_inside;
  std::array<Float, Samples> depths;
};

/// No sample is nearer than this to a side of its pixel.
template <std::size_t Samples>
inline constexpr std::int32_t sample_margin = Samples == 1 ? one_sample[0].x : four_samples[0].y;

// Under AVX-512 each is one instruction, which g++ does not find by itself.
#if HWY_CAP_GE512
HWY_INLINE FloatMask and_greater(FloatMask mask, Float a, Float b) {
  return {_mm512_mask_cmp_ps_mask(mask.raw, a.raw, b.raw, _CMP_GT_OQ)};
}
HWY_INLINE FloatMask and_at_least(FloatMask mask, Float a, Float b) {
  return {_mm512_mask_cmp_ps_mask(mask.raw, a.raw, b.raw, _CMP_GE_OQ)};
}
HWY_INLINE FloatMask and_equal(FloatMask mask, Float a, Float b) {
  return {_mm512_mask_cmp_ps_mask(mask.raw, a.raw, b.raw, _CMP_EQ_OQ)};
}
#else
HWY_INLINE FloatMask and_greater(FloatMask mask, Float a, Float b) { return hn::And(mask, a > b); }
HWY_INLINE FloatMask and_at_least(FloatMask mask, Float a, Float b) {
  return hn::And(mask, a >= b);
}
HWY_INLINE FloatMask and_equal(FloatMask mask, Float a, Float b) { return hn::And(mask, a == b); }
#endif

/// Returns where it ties with what was there.
template <std::size_t Samples>
HWY_INLINE FloatMask write_samples(Tile& tile, const Coverage<Samples>& coverage, FloatMask ties) {
  HWY_UNROLL(4)
  for (std::size_t sample = 0; sample < Samples; ++sample) {
    const std::size_t address = sample * plane_stride + coverage.pixel;
    const Float depth = coverage.depths[sample];
    const Float old_depth = load(&tile.depths[address]);
    const FloatMask wins = and_greater(coverage.is_inside[sample], depth, old_depth);
    store(hn::IfThenElse(wins, depth, old_depth), &tile.depths[address]);
    store(hn::IfThenElse(for_ints(wins), splat(coverage.id), load(&tile.ids[address])),
          &tile.ids[address]);
    ties = hn::Or(ties, and_equal(coverage.is_inside[sample], depth, old_depth));
  }
  return ties;
}

/// After the triangles have been written where they are nearer.
template <std::size_t Samples, class Source>
HWY_NOINLINE void break_ties(Tile& tile, const Source& source) {
  source.for_each_vector([&](const Coverage<Samples>& coverage) HWY_ATTR {
    for (std::size_t sample = 0; sample < Samples; ++sample) {
      const std::size_t address = sample * plane_stride + coverage.pixel;
      const FloatMask is_tied = hn::And(coverage.is_inside[sample],
                                        coverage.depths[sample] == load(&tile.depths[address]));
      for (unsigned tied = bits_of(for_ints(is_tied)); tied != 0; tied &= tied - 1) {
        std::uint32_t& shown = tile.ids[address + static_cast<std::size_t>(std::countr_zero(tied))];
        if (shown != coverage.id && tile.wins_tie(coverage.id, shown)) shown = coverage.id;
      }
    }
  });
}

/// Returns the queue's new end.
template <std::size_t Samples>
HWY_INLINE std::size_t queue_fragments(Tile& tile, const Coverage<Samples>& coverage,
                                       std::size_t end) {
  Int bits = splat(0);
  HWY_UNROLL(4)
  for (std::size_t sample = 0; sample < Samples; ++sample) {
    const Float old_depth = load(&tile.depths[sample * plane_stride + coverage.pixel]);
    const FloatMask passes =
        and_at_least(coverage.is_inside[sample], coverage.depths[sample], old_depth);
    bits = bits | hn::IfThenElseZero(for_ints(passes), splat(1 << (coverage_shift + sample)));
  }
  FragmentQueue& queue = tile.queue;
  const Packer packer(bits > splat(0));
  store(splat(coverage.id), &queue.ids[end]);
  for (std::size_t sample = 0; sample < Samples; ++sample) {
    packer.pack(coverage.depths[sample], &queue.depths[sample][end]);
  }
  packer.pack(bits | (splat(static_cast<int>(coverage.pixel)) + lane_numbers()),
              &queue.places[end]);
  return end + packer.count();
}

/// `source.for_each_vector` gives a `Coverage` for each vector, of at most a tile's pixels in all.
template <std::size_t Samples, class Source>
HWY_INLINE void test_depth(Tile& tile, const Source& source, Phase phase) {
  if (phase != opaque_phase) {
    std::size_t end = tile.queue.count;
    source.for_each_vector([&](const Coverage<Samples>& coverage)
                               HWY_ATTR { end = queue_fragments(tile, coverage, end); });
    tile.queue.count = end;
    if (phase == masked_phase && end >= shading_run) flush_masked(tile);
    return;
  }
  std::uint64_t blocks = 0;
  if (Samples == 1 && !tile.setup->wants_ids()) {
    source.for_each_vector([&](const Coverage<Samples>& coverage) HWY_ATTR {
      const Float old_depth = load(&tile.depths[coverage.pixel]);
      const FloatMask wins = and_greater(coverage.is_inside[0], coverage.depths[0], old_depth);
      store(hn::IfThenElse(wins, coverage.depths[0], old_depth), &tile.depths[coverage.pixel]);
      blocks |= std::uint64_t{1} << (coverage.pixel / block_pixels);
    });
  } else {
    FloatMask ties = hn::FirstN(floats, 0);
    source.for_each_vector([&](const Coverage<Samples>& coverage) HWY_ATTR {
      ties = write_samples(tile, coverage, ties);
      blocks |= std::uint64_t{1} << (coverage.pixel / block_pixels);
    });
    if (HWY_UNLIKELY(any(ties))) break_ties<Samples>(tile, source);
  }
  tile.stale_blocks |= blocks;
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
