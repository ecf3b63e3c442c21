// Rasterizes triangles a row of a block at a time. It first lists the rows that a triangle may
// touch, so that the loop over them has no branch to mispredict.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/raster.cpp"
#include <hwy/foreach_target.h>

#include <bit>
#include "cpu/raster-inl.hpp"
#include "cpu/triangle_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

using Ints = PerLane<std::int32_t>;

/// Triangles in the tile's coordinates, to be stepped a whole pixel at a time in 32 bits. Samples
/// are whole pixels apart, so an edge's low eight bits never change its sign, and are left out.
template <std::size_t Samples>
struct Steppers {
  std::array<Ints, 3> per_x;
  std::array<Ints, 3> per_y;
  std::array<std::array<Ints, 3>, Samples> at_origin;
  /// Each edge's greatest value in the first row of the tile's first block.
  std::array<Ints, 3> most_in_row;

  PerLane<float> farthest;
  PerLane<float> nearest;
  PerLane<float> depth_per_x;
  PerLane<float> depth_per_y;
  /// From the farthest corner to the tile's, in subpixels.
  Ints from_anchor_x;
  Ints from_anchor_y;

  PerLane<Rect> pixels;  ///< Those that have a sample in its rectangle.
  PerLane<std::uint32_t> ids;

  /// Any one triangle, in the first lane.
  Steppers(const ScreenTriangle& triangle, std::uint32_t id, const Rect& tile) {
    set_up_edges(triangle, tile);
    set_up_depth(triangle, tile);
    const Rect rect = triangle.bounds().rect.within(tile).relative_to(tile);
    pixels[0] = {(rect.left + to_first_pixel) >> subpixel_bits,
                 (rect.top + to_first_pixel) >> subpixel_bits,
                 (rect.right - margin) >> subpixel_bits, (rect.bottom - margin) >> subpixel_bits};
    ids[0] = id;
  }

  HWY_INLINE Steppers(const TriangleLanes& triangles, Int area, Int own_ids, const Rect& tile) {
    for (std::size_t i = 0; i < 3; ++i) {
      set_up_edge(i, edge_lanes(triangles, i, area < splat(0)), triangles.x[i] - splat(tile.left),
                  triangles.y[i] - splat(tile.top));
    }
    const DepthLanes depth = depth_lanes(triangles, area);
    store(depth.farthest, farthest.data());
    store(depth.nearest, nearest.data());
    store(depth.per_x, depth_per_x.data());
    store(depth.per_y, depth_per_y.data());
    store(splat(tile.left) - depth.anchor_x, from_anchor_x.data());
    store(splat(tile.top) - depth.anchor_y, from_anchor_y.data());
    const auto pixel = [](Int place, std::int32_t shift) HWY_ATTR {
      return hn::BitCast(floats, hn::ShiftRight<subpixel_bits>(place + splat(shift)));
    };
    store_rows({{pixel(hn::Max(triangles.left(), splat(tile.left)), to_first_pixel - tile.left),
                 pixel(hn::Max(triangles.top(), splat(tile.top)), to_first_pixel - tile.top),
                 pixel(hn::Min(triangles.right(), splat(tile.right)), -margin - tile.left)},
                pixel(hn::Min(triangles.bottom(), splat(tile.bottom)), -margin - tile.top)},
               pixels.data());
    store(own_ids, ids.data());
  }

 private:
  /// No sample is nearer than this to a side of its pixel.
  static constexpr std::int32_t margin = Samples == 1 ? one_sample[0].x : four_samples[0].y;
  static constexpr std::int32_t to_first_pixel = margin - 1;

  /// The edge starts at (x, y). Whole pixels are counted apart, or the products would overflow.
  HWY_INLINE void set_up_edge(std::size_t i, const EdgeLanes& edge, Int x, Int y) {
    const Int whole = edge.per_x * hn::ShiftRight<subpixel_bits>(x) +
                      edge.per_y * hn::ShiftRight<subpixel_bits>(y);
    const Int part = edge.bias - edge.per_x * (x & splat(subpixels - 1)) -
                     edge.per_y * (y & splat(subpixels - 1));
    Int most = splat(std::numeric_limits<std::int32_t>::min());
    for (std::size_t sample = 0; sample < Samples; ++sample) {
      const SamplePosition position = sample_positions(Samples)[sample];
      const Int value = hn::ShiftRight<subpixel_bits>(part + edge.per_x * splat(position.x) +
                                                      edge.per_y * splat(position.y)) -
                        whole;
      store(value, at_origin[sample][i].data());
      most = hn::Max(most, value);
    }
    store(edge.per_x, per_x[i].data());
    store(edge.per_y, per_y[i].data());
    store(most + hn::Max(edge.per_x, splat(0)) * splat(block_side - 1), most_in_row[i].data());
  }

  void set_up_edges(const ScreenTriangle& triangle, const Rect& tile) {
    // Within a tile an edge changes by under 2³⁰, so clamping to that keeps every sign.
    constexpr std::int64_t limit = 1 << 30;
    const std::array<Edge, 3> edges = edges_of(triangle);
    for (std::size_t i = 0; i < 3; ++i) {
      per_x[i][0] = edges[i].per_x;
      per_y[i][0] = edges[i].per_y;
      std::int32_t most = -limit;
      for (std::size_t sample = 0; sample < Samples; ++sample) {
        const SamplePosition position = sample_positions(Samples)[sample];
        const std::int64_t value =
            edges[i].at(tile.left + position.x, tile.top + position.y) >> subpixel_bits;
        at_origin[sample][i][0] = static_cast<std::int32_t>(std::clamp(value, -limit, limit));
        most = std::max(most, at_origin[sample][i][0]);
      }
      most_in_row[i][0] = most + (block_side - 1) * std::max(edges[i].per_x, 0);
    }
  }

  void set_up_depth(const ScreenTriangle& triangle, const Rect& tile) {
    const auto& [a, b, c] = triangle.corners;
    const float inverse_area = 1 / static_cast<float>(doubled_area(a, b, c));
    const float rise_b = b.depth - a.depth;
    const float rise_c = c.depth - a.depth;
    depth_per_x[0] =
        (rise_b * static_cast<float>(c.y - a.y) - rise_c * static_cast<float>(b.y - a.y)) *
        inverse_area;
    depth_per_y[0] =
        (rise_c * static_cast<float>(b.x - a.x) - rise_b * static_cast<float>(c.x - a.x)) *
        inverse_area;

    // Counting from the far end keeps the small depths there as exact as reversed depth promises.
    const ScreenVertex* anchor = b.depth < a.depth ? &b : &a;
    if (c.depth < anchor->depth) anchor = &c;
    farthest[0] = anchor->depth;
    nearest[0] = std::max({a.depth, b.depth, c.depth});
    from_anchor_x[0] = tile.left - anchor->x;
    from_anchor_y[0] = tile.top - anchor->y;
  }
};

/// The first pixels of rows of blocks, and the blocks that they are in.
struct RowList {
  std::array<std::uint32_t, tile_pixels / block_side + most_lanes> pixels;
  std::size_t count;
  std::uint64_t blocks;
};

template <std::size_t Samples>
HWY_INLINE void list_rows(Tile& tile, const Steppers<Samples>& steppers, std::size_t which,
                          RowList& list) {
  const Rect pixels = steppers.pixels[which];
  const float nearest =
      tile.setup->culls ? steppers.nearest[which] : std::numeric_limits<float>::infinity();
  // For a small triangle, looking at a whole block again would cost more than it could save.
  const bool refreshes = pixels.longer_side() >= 2 * block_side;
  const int first_column = pixels.left / block_side;
  std::size_t count = 0;
  std::uint64_t blocks = 0;
  for (int top = pixels.top & -int{lanes}; top <= pixels.bottom; top += int{lanes}) {
    const Int y = splat(top) + lane_numbers();
    const Int outside = (y - splat(pixels.top)) | (splat(pixels.bottom) - y);
    std::array<Int, 3> most;
    for (std::size_t i = 0; i < 3; ++i) {
      most[i] = y * splat(steppers.per_y[i][which]) +
                splat(steppers.most_in_row[i][which] +
                      first_column * block_side * steppers.per_x[i][which]);
    }
    for (int column = first_column; column <= pixels.right / block_side; ++column) {
      const std::size_t block = block_at(column, top / block_side);
      const IntMask is_touched = (most[0] | most[1] | most[2] | outside) > splat(-1);
      if (refreshes && any(is_touched)) refresh_farthest(tile, block);
      const FloatMask is_open = splat(tile.farthest[block]) <= splat(nearest);
      const std::size_t added = pack(splat(static_cast<int>(pixel_at(column * block_side, top))) +
                                         hn::ShiftLeft<3>(lane_numbers()),
                                     hn::And(is_touched, for_ints(is_open)), &list.pixels[count]);
      count += added;
      blocks |= std::uint64_t{added > 0} << block;
      for (std::size_t i = 0; i < 3; ++i) {
        most[i] = most[i] + splat(block_side * steppers.per_x[i][which]);
      }
    }
  }
  list.count = count;
  list.blocks = blocks;
}

/// One triangle, with its constants spread over the lanes.
template <std::size_t Samples>
class Sampling {
 public:
  HWY_INLINE Sampling(const Steppers<Samples>& steppers, std::size_t which)
      : farthest_(splat(steppers.farthest[which])),
        nearest_(splat(steppers.nearest[which])),
        depth_per_x_(splat(steppers.depth_per_x[which])),
        depth_per_y_(splat(steppers.depth_per_y[which])),
        from_anchor_x_(splat(steppers.from_anchor_x[which])),
        from_anchor_y_(splat(steppers.from_anchor_y[which])) {
    for (std::size_t i = 0; i < 3; ++i) {
      per_x_[i] = splat(steppers.per_x[i][which]);
      per_y_[i] = splat(steppers.per_y[i][which]);
      for (std::size_t sample = 0; sample < Samples; ++sample) {
        at_origin_[sample][i] = splat(steppers.at_origin[sample][i][which]);
      }
    }
  }

  /// The depths of a vector of pixels at each sample, or minus infinity where it is not covered.
  [[nodiscard]] HWY_INLINE std::array<Float, Samples> depths_at(std::size_t pixel) const {
    const Int number = splat(static_cast<int>(pixel));
    const Int x =
        ((hn::ShiftRight<3>(number) & splat(56)) | (lanes < 8 ? number & splat(7) : splat(0))) +
        lane_numbers();
    const Int y = (hn::ShiftRight<6>(number) & splat(56)) | (hn::ShiftRight<3>(number) & splat(7));
    std::array<Int, 3> edges;
    for (std::size_t i = 0; i < 3; ++i) edges[i] = x * per_x_[i] + y * per_y_[i];
    // Both stay whole numbers under 2²⁴, and so exact.
    const Float across = to_float(hn::ShiftLeft<subpixel_bits>(x) + from_anchor_x_);
    const Float down = to_float(hn::ShiftLeft<subpixel_bits>(y) + from_anchor_y_);

    std::array<Float, Samples> depths;
    HWY_UNROLL(4)
    for (std::size_t sample = 0; sample < Samples; ++sample) {
      const SamplePosition position = sample_positions(Samples)[sample];
      const std::array<Int, 3>& start = at_origin_[sample];
      const Int outside = (edges[0] + start[0]) | (edges[1] + start[1]) | (edges[2] + start[2]);
      const Float depth = farthest_ +
                          depth_per_x_ * (across + splat(static_cast<float>(position.x))) +
                          depth_per_y_ * (down + splat(static_cast<float>(position.y)));
      depths[sample] = hn::IfThenElse(for_floats(outside < splat(0)), splat(uncovered),
                                      hn::Min(depth, nearest_));
    }
    return depths;
  }

 private:
  static constexpr float uncovered = -std::numeric_limits<float>::infinity();

  Float farthest_;
  Float nearest_;
  Float depth_per_x_;
  Float depth_per_y_;
  Int from_anchor_x_;
  Int from_anchor_y_;
  std::array<Int, 3> per_x_;
  std::array<Int, 3> per_y_;
  std::array<std::array<Int, 3>, Samples> at_origin_;
};

template <std::size_t Samples>
HWY_INLINE bool write_row(Tile& tile, const std::array<Float, Samples>& depths, std::size_t pixel,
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
  return any(ties);
}

/// After the triangle has been written where it is nearer.
template <std::size_t Samples>
HWY_NOINLINE void break_ties(Tile& tile, const Steppers<Samples>& steppers, std::size_t which,
                             const RowList& rows) {
  const Sampling<Samples> sampling(steppers, which);
  for (const std::size_t first : std::span(rows.pixels).first(rows.count)) {
    for (std::size_t pixel = first; pixel < first + block_side; pixel += lanes) {
      const std::array<Float, Samples> depths = sampling.depths_at(pixel);
      for (std::size_t sample = 0; sample < Samples; ++sample) {
        const std::size_t address = sample * plane_stride + pixel;
        for (unsigned tied = bits_of(for_ints(depths[sample] == load(&tile.depths[address])));
             tied != 0; tied &= tied - 1) {
          std::uint32_t& shown =
              tile.ids[address + static_cast<std::size_t>(std::countr_zero(tied))];
          if (shown != steppers.ids[which] && tile.wins_tie(steppers.ids[which], shown)) {
            shown = steppers.ids[which];
          }
        }
      }
    }
  }
}

/// Returns the queue's new end.
template <std::size_t Samples>
HWY_INLINE std::size_t queue_row(Tile& tile, const std::array<Float, Samples>& depths,
                                 std::size_t pixel, Int id, std::size_t end) {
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
  RowList rows;
  list_rows(tile, steppers, which, rows);
  const Sampling<Samples> sampling(steppers, which);
  const Int id = splat(steppers.ids[which]);
  if (phase == opaque_phase) {
    bool has_ties = false;
    for (const std::size_t first : std::span(rows.pixels).first(rows.count)) {
      for (std::size_t x = 0; x < block_side; x += lanes) {
        has_ties |= write_row(tile, sampling.depths_at(first + x), first + x, id);
      }
    }
    if (HWY_UNLIKELY(has_ties)) break_ties(tile, steppers, which, rows);
    tile.stale_blocks |= rows.blocks;
    return;
  }
  std::size_t end = tile.queue.count;
  for (const std::size_t first : std::span(rows.pixels).first(rows.count)) {
    for (std::size_t x = 0; x < block_side; x += lanes) {
      end = queue_row(tile, sampling.depths_at(first + x), first + x, id, end);
    }
  }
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
