// Rasterizes one triangle of any size, block by block.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/raster.cpp"
#include <hwy/foreach_target.h>

#include <bit>
#include "cpu/raster-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// A triangle in the tile's coordinates, to be stepped a whole pixel at a time in 32 bits.
template <std::size_t Samples>
struct Stepper {
  std::array<std::int32_t, 3> per_x;
  std::array<std::int32_t, 3> per_y;
  std::array<std::array<std::int32_t, 3>, Samples> at_origin;
  /// Each edge's greatest value in the tile's first block.
  std::array<std::int32_t, 3> most_in_block;

  float farthest;
  float nearest;
  float depth_per_x;
  float depth_per_y;
  /// From the farthest corner to each sample of the tile's first pixel, in subpixels.
  std::array<SamplePosition, Samples> from_anchor;

  Stepper(const ScreenTriangle& triangle, const Rect& tile) {
    set_up_edges(triangle, tile);
    set_up_depth(triangle, tile);
  }

  void set_up_edges(const ScreenTriangle& triangle, const Rect& tile) {
    // Samples are whole pixels apart, so an edge's low eight bits never change its sign. Within a
    // tile it then changes by under 2³⁰, so clamping to that keeps every sign too.
    constexpr std::int64_t limit = 1 << 30;
    const std::array<Edge, 3> edges = edges_of(triangle);
    for (std::size_t i = 0; i < 3; ++i) {
      per_x[i] = edges[i].per_x;
      per_y[i] = edges[i].per_y;
      std::int32_t most = -limit;
      for (std::size_t sample = 0; sample < Samples; ++sample) {
        const SamplePosition position = sample_positions(Samples)[sample];
        const std::int64_t value =
            edges[i].at(tile.left + position.x, tile.top + position.y) >> subpixel_bits;
        at_origin[sample][i] = static_cast<std::int32_t>(std::clamp(value, -limit, limit));
        most = std::max(most, at_origin[sample][i]);
      }
      most_in_block[i] = most + (block_side - 1) * (std::max(per_x[i], 0) + std::max(per_y[i], 0));
    }
  }

  void set_up_depth(const ScreenTriangle& triangle, const Rect& tile) {
    const auto& [a, b, c] = triangle.corners;
    const float inverse_area = 1 / static_cast<float>(doubled_area(a, b, c));
    const float rise_b = b.depth - a.depth;
    const float rise_c = c.depth - a.depth;
    depth_per_x =
        (rise_b * static_cast<float>(c.y - a.y) - rise_c * static_cast<float>(b.y - a.y)) *
        inverse_area;
    depth_per_y =
        (rise_c * static_cast<float>(b.x - a.x) - rise_b * static_cast<float>(c.x - a.x)) *
        inverse_area;

    // Counting from the far end keeps the small depths there as exact as reversed depth promises.
    const ScreenVertex* anchor = b.depth < a.depth ? &b : &a;
    if (c.depth < anchor->depth) anchor = &c;
    farthest = anchor->depth;
    nearest = std::max({a.depth, b.depth, c.depth});
    for (std::size_t sample = 0; sample < Samples; ++sample) {
      const SamplePosition position = sample_positions(Samples)[sample];
      from_anchor[sample] = {tile.left + position.x - anchor->x, tile.top + position.y - anchor->y};
    }
  }

  [[nodiscard]] bool misses_block(int left, int top) const {
    const auto most = [&](std::size_t i) {
      return most_in_block[i] + per_x[i] * left + per_y[i] * top;
    };
    return (most(0) | most(1) | most(2)) < 0;
  }
};

/// One vector of pixels that moves down a block, with all their samples.
template <std::size_t Samples>
class Column {
 public:
  HWY_INLINE Column(const Stepper<Samples>& stepper, int x, int y) : stepper_(stepper), y_(y) {
    const Int columns = splat(x) + lane_numbers();
    for (std::size_t i = 0; i < 3; ++i) {
      edges_[i] = columns * splat(stepper.per_x[i]) + splat(y * stepper.per_y[i]);
    }
    for (std::size_t sample = 0; sample < Samples; ++sample) {
      const Int across =
          hn::ShiftLeft<subpixel_bits>(columns) + splat(stepper.from_anchor[sample].x);
      depths_[sample] = splat(stepper.farthest) + splat(stepper.depth_per_x) * to_float(across);
    }
  }

  [[nodiscard]] HWY_INLINE FloatMask is_covered(std::size_t sample) const {
    const std::array<std::int32_t, 3>& start = stepper_.at_origin[sample];
    return for_floats(((edges_[0] + splat(start[0])) | (edges_[1] + splat(start[1])) |
                       (edges_[2] + splat(start[2]))) > splat(-1));
  }

  [[nodiscard]] HWY_INLINE Float depth(std::size_t sample) const {
    const Float down = to_float(splat(y_ * subpixels) + splat(stepper_.from_anchor[sample].y));
    return hn::Min(depths_[sample] + splat(stepper_.depth_per_y) * down, splat(stepper_.nearest));
  }

  HWY_INLINE void step_down() {
    for (std::size_t i = 0; i < 3; ++i) edges_[i] = edges_[i] + splat(stepper_.per_y[i]);
    ++y_;
  }

 private:
  const Stepper<Samples>& stepper_;
  int y_;
  std::array<Int, 3> edges_;
  std::array<Float, Samples> depths_;
};

HWY_NOINLINE void break_ties(Tile& tile, std::size_t address, unsigned tied_lanes,
                             std::uint32_t id) {
  for (; tied_lanes != 0; tied_lanes &= tied_lanes - 1) {
    std::uint32_t& shown =
        tile.ids[address + static_cast<std::size_t>(std::countr_zero(tied_lanes))];
    if (tile.wins_tie(id, shown)) shown = id;
  }
}

template <std::size_t Samples>
HWY_INLINE void write_row(Tile& tile, const Column<Samples>& column, std::size_t pixel,
                          std::uint32_t id) {
  HWY_UNROLL(4)
  for (std::size_t sample = 0; sample < Samples; ++sample) {
    const std::size_t address = sample * plane_stride + pixel;
    const FloatMask is_covered = column.is_covered(sample);
    const Float depth = column.depth(sample);
    const Float old_depth = load(&tile.depths[address]);
    const FloatMask wins = hn::And(is_covered, depth > old_depth);
    store(hn::IfThenElse(wins, depth, old_depth), &tile.depths[address]);
    store(hn::IfThenElse(for_ints(wins), splat(id), load(&tile.ids[address])), &tile.ids[address]);
    const FloatMask ties = hn::And(is_covered, depth == old_depth);
    if (HWY_UNLIKELY(any(ties))) break_ties(tile, address, bits_of(for_ints(ties)), id);
  }
}

template <std::size_t Samples>
HWY_INLINE void queue_row(Tile& tile, const Column<Samples>& column, std::size_t pixel,
                          std::uint32_t id) {
  std::array<Float, Samples> depths;
  Int coverage = splat(0);
  HWY_UNROLL(4)
  for (std::size_t sample = 0; sample < Samples; ++sample) {
    depths[sample] = column.depth(sample);
    const FloatMask passes =
        hn::And(column.is_covered(sample),
                depths[sample] >= load(&tile.depths[sample * plane_stride + pixel]));
    coverage =
        coverage | hn::IfThenElseZero(for_ints(passes), splat(1 << (coverage_shift + sample)));
  }
  const IntMask is_wanted = coverage > splat(0);
  if (!any(is_wanted)) return;
  FragmentQueue& queue = tile.queue;
  const std::size_t end = queue.count;
  store(splat(id), &queue.ids[end]);
  const Packer packer(is_wanted);
  for (std::size_t sample = 0; sample < Samples; ++sample) {
    packer.pack(depths[sample], &queue.depths[sample][end]);
  }
  packer.pack(coverage | (splat(static_cast<int>(pixel)) + lane_numbers()), &queue.places[end]);
  queue.count = end + packer.count();
}

template <std::size_t Samples, bool Writes>
HWY_INLINE void rasterize_block(Tile& tile, const Stepper<Samples>& stepper, int left, int top,
                                int bottom, std::uint32_t id) {
  for (int x = left; x < left + block_side; x += int{lanes}) {
    Column<Samples> column(stepper, x, top);
    std::size_t pixel = pixel_at(x, top);
    for (int y = top; y <= bottom; ++y, pixel += block_side, column.step_down()) {
      if constexpr (Writes) {
        write_row(tile, column, pixel, id);
      } else {
        queue_row(tile, column, pixel, id);
      }
    }
  }
}

template <std::size_t Samples, bool Writes>
void rasterize_blocks(Tile& tile, const ScreenTriangle& triangle, std::uint32_t id) {
  const Rect rect = triangle.bounds().rect.within(tile.rect).relative_to(tile.rect);
  if (rect.empty()) return;
  const Rect pixels = Samples == 1
                          ? rect.pixels(one_sample[0])
                          : Rect{rect.left >> subpixel_bits, rect.top >> subpixel_bits,
                                 rect.right >> subpixel_bits, rect.bottom >> subpixel_bits};
  if (pixels.empty()) return;
  const Stepper<Samples> stepper(triangle, tile.rect);
  const bool culls = tile.setup->culls;
  // For a small triangle, looking at a whole block again would cost more than it could save.
  const bool refreshes = culls && pixels.longer_side() >= 2 * block_side;

  for (int y = pixels.top / block_side; y <= pixels.bottom / block_side; ++y) {
    const int top = std::max(pixels.top, y * block_side);
    const int bottom = std::min(pixels.bottom, y * block_side + block_side - 1);
    for (int x = pixels.left / block_side; x <= pixels.right / block_side; ++x) {
      if (stepper.misses_block(x * block_side, y * block_side)) continue;
      const std::size_t block = block_at(x, y);
      if (refreshes) refresh_farthest(tile, block);
      if (culls && tile.farthest[block] > stepper.nearest) continue;
      rasterize_block<Samples, Writes>(tile, stepper, x * block_side, top, bottom, id);
      if constexpr (Writes) tile.stale_blocks |= std::uint64_t{1} << block;
    }
  }
}

}  // namespace

void rasterize_triangle(Tile& tile, const ScreenTriangle& triangle, std::uint32_t id, Phase phase) {
  ++tile.costs.counters[rasterized_triangles];
  const bool writes = phase == opaque_phase;
  if (tile.setup->samples.size() == 1) {
    (writes ? rasterize_blocks<1, true> : rasterize_blocks<1, false>)(tile, triangle, id);
  } else {
    (writes ? rasterize_blocks<4, true> : rasterize_blocks<4, false>)(tile, triangle, id);
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
