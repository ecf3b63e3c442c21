// Turns what shows in a tile into runs of fragments, each of one program. Neighbouring triangles of
// a smooth surface share one fragment at a pixel: Fatahalian and others, "Reducing Shading on GPUs
// using Quad-Fragment Merging", 2010.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/fragments.cpp"
#include <hwy/foreach_target.h>

#include <bit>
#include "render/cpu/shade/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// Hands fragments to their programs' buckets, and each bucket on when it holds a run.
class Sorter {
 public:
  Sorter(Tile& tile, bool shows_environment, RunVisitor visit)
      : tile_(tile),
        visit_(visit),
        unwanted_id_(shows_environment ? ~0u : 0),
        has_one_bucket_(tile.bucket_count == (shows_environment ? 1 : 2)) {}

  HWY_INLINE void add(Int ids, Int places, IntMask chosen) {
    const Packer packer(hn::And(chosen, ids != splat(unwanted_id_)));
    packer.pack(ids, &ids_[count_]);
    packer.pack(places, &places_[count_]);
    count_ += packer.count();
    if (HWY_UNLIKELY(count_ >= capacity)) sort();
  }

  void finish() {
    sort();
    for (Bucket& bucket : std::span(tile_.buckets).first(tile_.bucket_count)) {
      if (bucket.count == 0) continue;
      // The last fragment is repeated to the end of its vector.
      std::fill_n(&bucket.ids[bucket.count], lanes, bucket.ids[bucket.count - 1]);
      std::fill_n(&bucket.places[bucket.count], lanes, bucket.places[bucket.count - 1]);
      hand_on(bucket, std::exchange(bucket.count, 0));
    }
  }

 private:
  static constexpr std::size_t capacity = 1024;

  [[nodiscard]] const Program* program_of(std::size_t bucket) const {
    return bucket == 0 ? nullptr : &tile_.setup->programs[tile_.buckets[bucket].program];
  }

  void hand_on(const Bucket& bucket, std::size_t count) {
    visit_(program_of(static_cast<std::size_t>(&bucket - tile_.buckets.data())),
           {bucket.ids.data(), bucket.places.data(), count});
  }

  HWY_INLINE static bool is_one_run(const std::uint32_t* buckets) {
    Int differences = splat(0);
    for (std::size_t i = 0; i < shading_run; i += lanes) {
      differences = differences | (load(buckets + i) ^ splat(buckets[0]));
    }
    return !any(differences != splat(0));
  }

  HWY_INLINE void add_to(Bucket& bucket, std::size_t first, IntMask chosen) {
    const Packer packer(chosen);
    packer.pack(load(&ids_[first]), &bucket.ids[bucket.count]);
    packer.pack(load(&places_[first]), &bucket.places[bucket.count]);
    bucket.count += packer.count();
    if (bucket.count < shading_run) return;
    hand_on(bucket, shading_run);
    store(load(&bucket.ids[shading_run]), bucket.ids.data());
    store(load(&bucket.places[shading_run]), bucket.places.data());
    bucket.count -= shading_run;
  }

  HWY_NOINLINE void sort() {
    const std::size_t count = std::exchange(count_, 0);
    std::array<std::uint32_t, capacity + 2 * max_lanes> numbers;
    const Slot* slots = tile_.slots.data();
    store(splat(0), &ids_[count]);
    for (std::size_t first = 0; first < count; first += lanes) {
      if (has_one_bucket_) {
        store(splat(static_cast<int>(tile_.bucket_count - 1)), &numbers[first]);
      } else if (is_uniform(hn::ShiftRight<slot_shift>(load(&ids_[first])))) {
        store(splat(slots[ids_[first] >> slot_shift].bucket), &numbers[first]);
      } else {
        for (std::size_t i = first; i < first + lanes; ++i) {
          numbers[i] = slots[ids_[i] >> slot_shift].bucket;
        }
      }
    }
    store(splat(-1), &numbers[count]);
    for (std::size_t first = 0; first < count; first += lanes) {
      if (first + shading_run <= count && is_one_run(&numbers[first])) {
        visit_(program_of(numbers[first]), {&ids_[first], &places_[first], shading_run});
        first += shading_run - lanes;
        continue;
      }
      const Int buckets = load(&numbers[first]);
      for (unsigned left = bits_of(buckets != splat(-1)); left != 0;) {
        const std::uint32_t number = numbers[first + static_cast<unsigned>(std::countr_zero(left))];
        add_to(tile_.buckets[number], first, buckets == splat(number));
        left &= ~bits_of(buckets == splat(number));
      }
    }
  }

  Tile& tile_;
  RunVisitor visit_;
  std::uint32_t unwanted_id_;
  bool has_one_bucket_;
  std::size_t count_ = 0;
  std::array<std::uint32_t, capacity + 2 * max_lanes> ids_;
  std::array<std::uint32_t, capacity + 2 * max_lanes> places_;
};

using SampleIds = std::array<Int, max_samples>;

/// Corners are under 64, so this bit of a `MeshletTriangle` is free.
constexpr std::uint32_t faceted_bit = 0x80;

HWY_INLINE Int corners_of(const Tile& tile, const std::uint32_t* ids) {
  const Slot* slots = tile.slots.data();
  PerLane<std::uint32_t> words;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const Slot& slot = slots[ids[lane] >> slot_shift];
    words[lane] = std::bit_cast<std::uint32_t>(slot.triangles[ids[lane] & triangle_mask]) |
                  (slot.is_smooth ? 0 : faceted_bit);
  }
  return load(words.data()) & splat(0xffffff);
}

/// A shared vertex has one normal, colour and UV, so shading is continuous there.
HWY_INLINE IntMask share_a_vertex(Int corners, Int others) {
  Int borrows = splat(0);
  for (int turn = 0; turn < 3; ++turn) {
    borrows = borrows | ((corners ^ others) - splat(0x010101));
    others = hn::ShiftRight<8>(others) | hn::ShiftLeft<16>(others & splat(0xff));
  }
  return hn::And((borrows & splat(0x808080)) != splat(0),
                 (corners & splat(faceted_bit)) == splat(0));
}

/// Gives each sample the id of the neighbouring triangle that covers the most of the pixel.
HWY_INLINE SampleIds merged(const SampleIds& ids, const SampleIds& corners) {
  SampleIds weights;
  for (std::size_t i = 0; i < max_samples; ++i) {
    weights[i] = splat(static_cast<int>(i));  // To break ties.
    for (const Int& other : ids) {
      weights[i] = weights[i] + hn::IfThenElseZero(ids[i] == other, splat(int{max_samples}));
    }
  }
  SampleIds result = ids;
  SampleIds best = weights;
  const auto offer = [&](std::size_t to, std::size_t from, IntMask touch) HWY_ATTR {
    const IntMask is_better = hn::And(touch, weights[from] > best[to]);
    result[to] = hn::IfThenElse(is_better, ids[from], result[to]);
    best[to] = hn::IfThenElse(is_better, weights[from], best[to]);
  };
  HWY_UNROLL(3)
  for (std::size_t i = 1; i < max_samples; ++i) {
    HWY_UNROLL(3)
    for (std::size_t j = 0; j < i; ++j) {
      const IntMask touch = share_a_vertex(corners[i], corners[j]);
      offer(i, j, touch);
      offer(j, i, touch);
    }
  }
  return result;
}

/// Adds each distinct id of a pixel once, with the samples that have it.
HWY_INLINE void add_distinct(const SampleIds& ids, Int pixels, IntMask chosen, Sorter& sorter) {
  HWY_UNROLL(4)
  for (std::size_t sample = 0; sample < max_samples; ++sample) {
    IntMask is_first = chosen;
    Int place = pixels | splat(1 << (coverage_shift + sample));
    for (std::size_t other = 0; other < max_samples; ++other) {
      const IntMask is_same = ids[sample] == ids[other];
      if (other < sample) is_first = hn::AndNot(is_same, is_first);
      if (other > sample) {
        place = place | hn::IfThenElseZero(is_same, splat(1 << (coverage_shift + other)));
      }
    }
    sorter.add(ids[sample], place, is_first);
  }
}

/// Pixels that show only one side of one meshlet, but several of its triangles. They wait to fill a
/// vector.
struct MixedPixels {
  std::array<std::array<std::uint32_t, 2 * max_lanes>, max_samples> ids{};
  std::array<std::uint32_t, 2 * max_lanes> pixels{};
  std::size_t count = 0;

  HWY_INLINE void add(const SampleIds& own_ids, Int own_pixels, IntMask chosen) {
    const Packer packer(chosen);
    for (std::size_t i = 0; i < max_samples; ++i) packer.pack(own_ids[i], &ids[i][count]);
    packer.pack(own_pixels, &pixels[count]);
    count += packer.count();
  }

  /// Takes up to a vector from the front.
  HWY_NOINLINE void merge(const Tile& tile, Sorter& sorter) {
    SampleIds own_ids;
    SampleIds corners;
    for (std::size_t i = 0; i < max_samples; ++i) {
      own_ids[i] = load(ids[i].data());
      corners[i] = corners_of(tile, ids[i].data());
      store(load(&ids[i][lanes]), ids[i].data());
    }
    const std::size_t taken = std::min(count, lanes);
    add_distinct(merged(own_ids, corners), load(pixels.data()), hn::FirstN(ints, taken), sorter);
    store(load(&pixels[lanes]), pixels.data());
    count -= taken;
  }
};

void list_four_samples(const Tile& tile, Sorter& sorter) {
  const IntMask all = hn::FirstN(ints, lanes);
  MixedPixels mixed;
  for (std::size_t first = 0; first < tile_pixels; first += lanes) {
    SampleIds ids;
    for (std::size_t i = 0; i < max_samples; ++i) {
      ids[i] = load(&tile.ids[i * plane_stride + first]);
    }
    const Int pixels = splat(static_cast<int>(first)) + lane_numbers();
    const Int differences = (ids[0] ^ ids[1]) | (ids[0] ^ ids[2]) | (ids[0] ^ ids[3]);
    if (!any(differences != splat(0))) {
      sorter.add(ids[0], pixels | splat(15 << coverage_shift), all);
      continue;
    }
    if (!tile.has_smooth_slots) {
      add_distinct(ids, pixels, all, sorter);
      continue;
    }
    // An outline keeps all its fragments, since a surface changes fastest there.
    const IntMask is_mixed =
        hn::And(differences != splat(0), (differences & splat(~triangle_mask)) == splat(0));
    add_distinct(ids, pixels, hn::Not(is_mixed), sorter);
    mixed.add(ids, pixels, is_mixed);
    if (mixed.count >= lanes) mixed.merge(tile, sorter);
  }
  if (mixed.count > 0) mixed.merge(tile, sorter);
}

void list_one_sample(const Tile& tile, Sorter& sorter) {
  for (std::size_t first = 0; first < tile_pixels; first += lanes) {
    sorter.add(load(&tile.ids[first]),
               splat(static_cast<int>(first | 1 << coverage_shift)) + lane_numbers(),
               hn::FirstN(ints, lanes));
  }
}

}  // namespace

void for_each_visible(Tile& tile, bool shows_environment, RunVisitor visit) {
  Sorter sorter(tile, shows_environment, visit);
  (tile.setup->samples.size() == 1 ? list_one_sample : list_four_samples)(tile, sorter);
  sorter.finish();
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
