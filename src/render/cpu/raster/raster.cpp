// Rasterizes triangles a row of a block at a time. It first lists the rows that a triangle may
// touch, so that the loop over them has no branch to mispredict.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/raster.cpp"
#include <hwy/foreach_target.h>

#include <bit>
#include "render/cpu/raster/raster-inl.hpp"
#include "render/cpu/raster/steppers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// One triangle on the tile. Its edges and its depth are each a sum of what depends on x and what
/// depends on y, and those parts are worked out once.
template <std::size_t Samples>
class Sampling {
 public:
  HWY_INLINE Sampling(Tile& tile, const Steppers<Samples>& steppers, std::size_t which)
      : steppers_(steppers), which_(which) {
    const Rect pixels = steppers.pixels[which];
    for (int x = pixels.left & -block_side; x <= (pixels.right | (block_side - 1));
         x += int{lanes}) {
      set_up_columns(x);
    }
    for (int y = pixels.top & -int{lanes}; y <= pixels.bottom; y += int{lanes}) {
      list_rows(tile, pixels, y, set_up_rows(y));
    }
  }

  [[nodiscard]] std::uint32_t id() const { return steppers_.ids[which_]; }

  /// A bit for each block that has a listed row.
  [[nodiscard]] std::uint64_t blocks() const { return blocks_; }

  /// Calls `visit` with the first pixel of each vector that it may cover, and the depths there at
  /// each sample: minus infinity where it is not covered.
  template <class Visit>
  HWY_INLINE void for_each_vector(const Visit& visit) const {
    for (const std::size_t first : std::span(listed_).first(count_)) {
      const std::size_t y = (first >> 6 & 56) | (first >> 3 & 7);
      for (std::size_t x = 0; x < block_side; x += lanes) {
        visit(first + x, depths_at(columns_[((first >> 3 & 56) + x) / lanes], y));
      }
    }
  }

 private:
  struct Columns {
    std::array<Int, 3> edges;
    std::array<Float, Samples> depths;
  };

  HWY_INLINE void set_up_columns(int left) {
    Columns& columns = columns_[static_cast<std::size_t>(left) / lanes];
    const Int x = splat(left) + lane_numbers();
    for (std::size_t i = 0; i < 3; ++i) columns.edges[i] = x * splat(steppers_.per_x[i][which_]);
    const Int across = hn::ShiftLeft<subpixel_bits>(x) + splat(steppers_.from_anchor_x[which_]);
    for (std::size_t sample = 0; sample < Samples; ++sample) {
      columns.depths[sample] = splat(steppers_.farthest[which_]) +
                               splat(steppers_.depth_per_x[which_]) *
                                   to_float(across + splat(sample_positions(Samples)[sample].x));
    }
  }

  /// Returns each edge's greatest value in these rows of the tile's first block.
  HWY_INLINE std::array<Int, 3> set_up_rows(int top) {
    const Int y = splat(top) + lane_numbers();
    std::array<Int, 3> most;
    for (std::size_t i = 0; i < 3; ++i) {
      const Int edge = y * splat(steppers_.per_y[i][which_]);
      store(edge, row_edges_[i].data() + top);
      most[i] = edge + splat(steppers_.max_in_row[i][which_]);
    }
    const Int down = hn::ShiftLeft<subpixel_bits>(y) + splat(steppers_.from_anchor_y[which_]);
    for (std::size_t sample = 0; sample < Samples; ++sample) {
      store(splat(steppers_.depth_per_y[which_]) *
                to_float(down + splat(sample_positions(Samples)[sample].y)),
            row_depths_[sample].data() + top);
    }
    return most;
  }

  HWY_INLINE void list_rows(Tile& tile, const Rect& pixels, int top,
                            const std::array<Int, 3>& most) {
    const Int y = splat(top) + lane_numbers();
    const Int outside = (y - splat(pixels.top)) | (splat(pixels.bottom) - y);
    const float nearest =
        tile.setup->culls ? steppers_.nearest[which_] : std::numeric_limits<float>::infinity();
    // For a small triangle, looking at a whole block again would cost more than it could save.
    const bool refreshes = pixels.longer_side() >= 2 * block_side;
    std::size_t count = count_;
    for (int left = pixels.left & -block_side; left <= pixels.right; left += block_side) {
      const auto edge = [&](std::size_t i)
                            HWY_ATTR { return most[i] + splat(left * steppers_.per_x[i][which_]); };
      const IntMask is_touched = (edge(0) | edge(1) | edge(2) | outside) > splat(-1);
      const std::size_t block = block_at(left / block_side, top / block_side);
      if (refreshes && any(is_touched)) refresh_farthest(tile, block);
      const FloatMask is_open = splat(tile.farthest[block]) <= splat(nearest);
      const std::size_t added =
          pack(splat(static_cast<int>(pixel_at(left, top))) + hn::ShiftLeft<3>(lane_numbers()),
               hn::And(is_touched, for_ints(is_open)), &listed_[count]);
      count += added;
      blocks_ |= std::uint64_t{added > 0} << block;
    }
    count_ = count;
  }

  [[nodiscard]] HWY_INLINE std::array<Float, Samples> depths_at(const Columns& columns,
                                                                std::size_t y) const {
    std::array<Int, 3> edges;
    for (std::size_t i = 0; i < 3; ++i) edges[i] = columns.edges[i] + splat(row_edges_[i][y]);
    std::array<Float, Samples> depths;
    HWY_UNROLL(4)
    for (std::size_t sample = 0; sample < Samples; ++sample) {
      const auto edge = [&](std::size_t i) HWY_ATTR {
        return edges[i] + splat(steppers_.at_origin[sample][i][which_]);
      };
      const Float depth = hn::Min(columns.depths[sample] + splat(row_depths_[sample][y]),
                                  splat(steppers_.nearest[which_]));
      depths[sample] = hn::IfThenElse(for_floats((edge(0) | edge(1) | edge(2)) < splat(0)),
                                      splat(-std::numeric_limits<float>::infinity()), depth);
    }
    return depths;
  }

  const Steppers<Samples>& steppers_;
  std::size_t which_;
  std::size_t count_ = 0;
  std::uint64_t blocks_ = 0;
  std::array<Columns, tile_side / lanes> columns_;
  std::array<std::array<std::int32_t, tile_side>, 3> row_edges_;
  std::array<std::array<float, tile_side>, Samples> row_depths_;
  /// The first pixels of rows of blocks.
  std::array<std::uint32_t, tile_pixels / block_side + max_lanes> listed_;
};

template <std::size_t Samples>
using Depths = std::array<Float, Samples>;

/// Returns where it ties with what was there.
template <std::size_t Samples>
HWY_INLINE FloatMask write_row(Tile& tile, const Depths<Samples>& depths, std::size_t pixel,
                               Int id) {
  FloatMask ties = hn::FirstN(floats, 0);
  HWY_UNROLL(4)
  for (std::size_t sample = 0; sample < Samples; ++sample) {
    const std::size_t address = sample * plane_stride + pixel;
    const Float old_depth = load(&tile.depths[address]);
    const FloatMask wins = depths[sample] > old_depth;
    store(hn::IfThenElse(wins, depths[sample], old_depth), &tile.depths[address]);
    store(hn::IfThenElse(for_ints(wins), id, load(&tile.ids[address])), &tile.ids[address]);
    ties = hn::Or(ties, depths[sample] == old_depth);
  }
  return ties;
}

/// After the triangle has been written where it is nearer.
template <std::size_t Samples>
HWY_NOINLINE void break_ties(Tile& tile, const Sampling<Samples>& sampling) {
  const std::uint32_t id = sampling.id();
  sampling.for_each_vector([&](std::size_t pixel, const Depths<Samples>& depths) HWY_ATTR {
    for (std::size_t sample = 0; sample < Samples; ++sample) {
      const std::size_t address = sample * plane_stride + pixel;
      for (unsigned tied = bits_of(for_ints(depths[sample] == load(&tile.depths[address])));
           tied != 0; tied &= tied - 1) {
        std::uint32_t& shown = tile.ids[address + static_cast<std::size_t>(std::countr_zero(tied))];
        if (shown != id && tile.wins_tie(id, shown)) shown = id;
      }
    }
  });
}

/// Returns the queue's new end.
template <std::size_t Samples>
HWY_INLINE std::size_t queue_row(Tile& tile, const Depths<Samples>& depths, std::size_t pixel,
                                 Int id, std::size_t end) {
  Int coverage = splat(0);
  HWY_UNROLL(4)
  for (std::size_t sample = 0; sample < Samples; ++sample) {
    const FloatMask passes = depths[sample] >= load(&tile.depths[sample * plane_stride + pixel]);
    coverage =
        coverage | hn::IfThenElseZero(for_ints(passes), splat(1 << (coverage_shift + sample)));
  }
  FragmentQueue& queue = tile.queue;
  const Packer packer(coverage > splat(0));
  store(id, &queue.ids[end]);
  for (std::size_t sample = 0; sample < Samples; ++sample) {
    packer.pack(depths[sample], &queue.depths[sample][end]);
  }
  packer.pack(coverage | (splat(static_cast<int>(pixel)) + lane_numbers()), &queue.places[end]);
  return end + packer.count();
}

template <std::size_t Samples>
void rasterize_rows(Tile& tile, const Steppers<Samples>& steppers, std::size_t which, Phase phase) {
  const Sampling<Samples> sampling(tile, steppers, which);
  const Int id = splat(sampling.id());
  if (Samples == 1 && phase == opaque_phase && !tile.setup->wants_ids()) {
    sampling.for_each_vector([&](std::size_t pixel, const Depths<Samples>& depths) HWY_ATTR {
      const Float old_depth = load(&tile.depths[pixel]);
      store(hn::IfThenElse(depths[0] > old_depth, depths[0], old_depth), &tile.depths[pixel]);
    });
    tile.stale_blocks |= sampling.blocks();
    return;
  }
  if (phase == opaque_phase) {
    FloatMask ties = hn::FirstN(floats, 0);
    sampling.for_each_vector([&](std::size_t pixel, const Depths<Samples>& depths) HWY_ATTR {
      ties = hn::Or(ties, write_row(tile, depths, pixel, id));
    });
    if (HWY_UNLIKELY(any(ties))) break_ties(tile, sampling);
    tile.stale_blocks |= sampling.blocks();
    return;
  }
  std::size_t end = tile.queue.count;
  sampling.for_each_vector([&](std::size_t pixel, const Depths<Samples>& depths)
                               HWY_ATTR { end = queue_row(tile, depths, pixel, id, end); });
  tile.queue.count = end;
  if (phase == masked_phase && end >= shading_run) flush_masked(tile);
}

template <std::size_t Samples>
void rasterize_one(Tile& tile, const ScreenTriangle& triangle, std::uint32_t id, Phase phase) {
  const Steppers<Samples> steppers(triangle, id, tile.rect);
  if (!steppers.pixels[0].empty()) rasterize_rows(tile, steppers, 0, phase);
}

template <std::size_t Samples>
void rasterize_lanes(Tile& tile, const TriangleLanes& triangles, Int area, Int ids,
                     std::size_t count, Phase phase) {
  const Steppers<Samples> steppers(triangles, area, ids, tile.rect);
  for (std::size_t which = 0; which < count; ++which) rasterize_rows(tile, steppers, which, phase);
}

}  // namespace

void rasterize_triangle(Tile& tile, const ScreenTriangle& triangle, std::uint32_t id, Phase phase) {
  ++tile.costs.counters[rasterized_triangles];
  (tile.setup->samples.size() == 1 ? rasterize_one<1> : rasterize_one<4>)(tile, triangle, id,
                                                                          phase);
}

void rasterize_small(Tile& tile, const TriangleLanes& triangles, Int numbers, std::size_t count,
                     std::uint32_t first_id, Facing facing, Phase phase) {
  const Int area = triangles.area();
  const Int ids = ids_of(first_id, numbers, facing, area < splat(0));
  (tile.setup->samples.size() == 1 ? rasterize_lanes<1> : rasterize_lanes<4>)(tile, triangles, area,
                                                                              ids, count, phase);
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
