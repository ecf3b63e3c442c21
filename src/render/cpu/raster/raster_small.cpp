// Rasterizes triangles of a few vectors of pixels each. Loops over one triangle's would be too
// short to predict, so the vectors of many go into one list. Edges of such triangles stay within 24
// bits, so floats hold them exactly, fused or not.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/raster_small.cpp"
#include <hwy/foreach_target.h>

#include <limits>
#include "render/cpu/raster/depth_test-inl.hpp"
#include "render/cpu/raster/triangle_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// As `TileEdge` in raster.cpp. A sample is inside if x × per_x + y × per_y is at least its bound.
template <std::size_t Samples>
struct SmallEdges {
  PerLane<float> per_x;
  PerLane<float> per_y;
  std::array<PerLane<float>, Samples> bounds;
  PerLane<float> vector_bound;  ///< For any sample of the vector that starts at (x, y).

  /// The edge starts at (x, y). Whole pixels are counted apart, or the products would overflow.
  HWY_INLINE void set(const EdgeLanes& edge, Int x, Int y) {
    const Int whole = edge.per_x * hn::ShiftRight<subpixel_bits>(x) +
                      edge.per_y * hn::ShiftRight<subpixel_bits>(y);
    const Int part = edge.bias - edge.per_x * (x & splat(subpixels - 1)) -
                     edge.per_y * (y & splat(subpixels - 1));
    Int least = splat(std::numeric_limits<std::int32_t>::max());
    for (std::size_t sample = 0; sample < Samples; ++sample) {
      const SamplePosition position = sample_positions(Samples)[sample];
      const Int bound =
          whole - hn::ShiftRight<subpixel_bits>(part + edge.per_x * splat(position.x) +
                                                edge.per_y * splat(position.y));
      store(to_float(bound), bounds[sample].data());
      least = hn::Min(least, bound);
    }
    store(to_float(edge.per_x), per_x.data());
    store(to_float(edge.per_y), per_y.data());
    store(to_float(least - hn::Max(edge.per_x, splat(0)) * splat(vector_columns - 1) -
                   hn::Max(edge.per_y, splat(0)) * splat(vector_rows - 1)),
          vector_bound.data());
  }

  [[nodiscard]] HWY_INLINE Float at(std::size_t which, Float x, Float y) const {
    return hn::MulAdd(x, splat(per_x[which]), y * splat(per_y[which]));
  }
};

/// A vector of triangles, and a list of the vectors of pixels that they may touch.
template <std::size_t Samples>
class SmallTriangles {
 public:
  HWY_INLINE SmallTriangles(const TriangleLanes& triangles, Int ids, const Rect& tile) {
    const Int area = triangles.area();
    for (std::size_t i = 0; i < 3; ++i) {
      edges_[i].set(edge_lanes(triangles, i, area < splat(0)), triangles.x[i] - splat(tile.left),
                    triangles.y[i] - splat(tile.top));
    }
    set_up_depth(depth_lanes(triangles, area), tile);
    set_up_pixels(triangles, tile);
    store(ids, ids_.data());
  }

  HWY_INLINE void draw(Tile& tile, std::size_t count, Phase phase) {
    std::size_t listed = 0;
    for (std::size_t which = 0; which < count; ++which) {
      // Each step looks at a square of pixels, with a lane for each of its vectors.
      for (int top = top_[which]; top <= bottom_[which]; top += int{lanes}) {
        for (int left = left_[which]; left <= right_[which]; left += int{lanes}) {
          listed += list_square(which, left, top, &listed_[listed]);
          if (HWY_UNLIKELY(listed > capacity - lanes)) flush(tile, std::exchange(listed, 0), phase);
        }
      }
    }
    flush(tile, listed, phase);
  }

  template <class Visit>
  HWY_INLINE void for_each_vector(const Visit& visit) const {
    const Float columns = to_float(lane_columns());
    const Float rows = to_float(lane_rows());
    for (std::size_t i = 0, count = open_count_; i < count; ++i) {
      visit(coverage_at(places_[i], splat(xs_[i]) + columns, splat(ys_[i]) + rows));
    }
  }

 private:
  /// As many pixels as a tile has, at sixteen lanes.
  static constexpr std::size_t capacity = tile_pixels / max_lanes;

  HWY_INLINE void set_up_depth(const DepthLanes& depth, const Rect& tile) {
    const std::span<const SamplePosition> samples = sample_positions(Samples);
    store(depth.farthest, farthest_.data());
    store(depth.nearest, nearest_.data());
    store(depth.per_x, depth_per_x_.data());
    store(depth.per_y, depth_per_y_.data());
    store(to_float(splat(tile.left + samples[0].x) - depth.anchor_x), from_anchor_x_.data());
    store(to_float(splat(tile.top + samples[0].y) - depth.anchor_y), from_anchor_y_.data());
    for (std::size_t i = 1; i < Samples; ++i) {
      store(depth.rise(samples[0], samples[i]), rises_[i].data());
    }
  }

  HWY_INLINE void set_up_pixels(const TriangleLanes& triangles, const Rect& tile) {
    constexpr std::int32_t margin = sample_margin<Samples>;
    const auto pixel = [](Int place, std::int32_t shift)
                           HWY_ATTR { return hn::ShiftRight<subpixel_bits>(place + splat(shift)); };
    const Int left = pixel(hn::Max(triangles.left(), splat(tile.left)), margin - 1 - tile.left);
    const Int right = pixel(hn::Min(triangles.right(), splat(tile.right)), -margin - tile.left);
    store(left & splat(-vector_columns), left_.data());
    store(right, right_.data());
    store(pixel(hn::Max(triangles.top(), splat(tile.top)), margin - 1 - tile.top) &
              splat(-vector_rows),
          top_.data());
    store(pixel(hn::Min(triangles.bottom(), splat(tile.bottom)), -margin - tile.top),
          bottom_.data());
  }

  /// An entry is three bytes: x, y and the triangle's lane.
  HWY_INLINE std::size_t list_square(std::size_t which, int left, int top,
                                     std::uint32_t* entries) const {
    const Int x = splat(left) + (lane_numbers() & splat(block_side));
    const Int y = splat(top) + lane_columns() * splat(vector_rows);
    FloatMask is_touched =
        for_floats(((splat(right_[which]) - x) | (splat(bottom_[which]) - y)) > splat(-1));
    for (const SmallEdges<Samples>& edge : edges_) {
      is_touched = and_at_least(is_touched, edge.at(which, to_float(x), to_float(y)),
                                splat(edge.vector_bound[which]));
    }
    return pack(x | hn::ShiftLeft<8>(y) | splat(static_cast<int>(which << 16)),
                for_ints(is_touched), entries);
  }

  /// Draws the listed vectors, but for those in blocks that hide their triangle.
  HWY_NOINLINE void flush(Tile& tile, std::size_t listed, Phase phase) {
    store(splat(0), &listed_[listed]);
    const Float nearest_of_lanes =
        tile.setup->culls ? load(nearest_.data()) : splat(std::numeric_limits<float>::infinity());
    std::size_t count = 0;
    for (std::size_t first = 0; first < listed; first += lanes) {
      const Int entry = load(&listed_[first]);
      const Int x = entry & splat(255);
      const Int y = hn::ShiftRight<8>(entry) & splat(255);
      const Int which = hn::ShiftRight<16>(entry);
      const Int pixel = pixels_at(x, y);
      const FloatMask is_open =
          look_up_in_64(tile.farthest.data(), hn::ShiftRight<6>(pixel)) <=
          hn::TableLookupLanes(nearest_of_lanes, hn::IndicesFromVec(floats, which));
      const Packer packer(
          hn::And(for_ints(is_open), lane_numbers() < splat(static_cast<int>(listed - first))));
      packer.pack(pixel | hn::ShiftLeft<coverage_shift>(which), &places_[count]);
      packer.pack(to_float(x), &xs_[count]);
      packer.pack(to_float(y), &ys_[count]);
      count += packer.count();
    }
    open_count_ = count;
    test_depth<Samples>(tile, *this, phase);
  }

  [[nodiscard]] HWY_INLINE Coverage<Samples> coverage_at(std::uint32_t place, Float x,
                                                         Float y) const {
    const std::size_t which = place >> coverage_shift;
    const Float pixel = splat(float{subpixels});
    const Float depth =
        splat(farthest_[which]) +
        splat(depth_per_x_[which]) * hn::MulAdd(x, pixel, splat(from_anchor_x_[which])) +
        splat(depth_per_y_[which]) * hn::MulAdd(y, pixel, splat(from_anchor_y_[which]));
    const std::array<Float, 3> values = {edges_[0].at(which, x, y), edges_[1].at(which, x, y),
                                         edges_[2].at(which, x, y)};
    Coverage<Samples> coverage;
    coverage.pixel = place & pixel_mask;
    coverage.id = ids_[which];
    HWY_UNROLL(4)
    for (std::size_t sample = 0; sample < Samples; ++sample) {
      FloatMask is_inside = values[0] >= splat(edges_[0].bounds[sample][which]);
      is_inside = and_at_least(is_inside, values[1], splat(edges_[1].bounds[sample][which]));
      is_inside = and_at_least(is_inside, values[2], splat(edges_[2].bounds[sample][which]));
      coverage.is_inside[sample] = is_inside;
      coverage.depths[sample] = hn::Min(sample == 0 ? depth : depth + splat(rises_[sample][which]),
                                        splat(nearest_[which]));
    }
    return coverage;
  }

  alignas(64) std::array<SmallEdges<Samples>, 3> edges_;
  PerLane<float> farthest_;
  PerLane<float> nearest_;
  PerLane<float> depth_per_x_;
  PerLane<float> depth_per_y_;
  /// From the farthest corner to the first sample of the tile, in subpixels.
  PerLane<float> from_anchor_x_;
  PerLane<float> from_anchor_y_;
  std::array<PerLane<float>, Samples> rises_;
  /// The pixels that have a sample in its rectangle, from the start of a vector.
  PerLane<std::int32_t> left_;
  PerLane<std::int32_t> top_;
  PerLane<std::int32_t> right_;
  PerLane<std::int32_t> bottom_;
  PerLane<std::uint32_t> ids_;

  std::array<std::uint32_t, capacity + max_lanes> listed_;
  /// Of the open vectors: the first pixel with the triangle's lane above it, and its x and y.
  std::array<std::uint32_t, capacity + max_lanes> places_;
  std::array<float, capacity + max_lanes> xs_;
  std::array<float, capacity + max_lanes> ys_;
  std::size_t open_count_ = 0;
};

}  // namespace

void rasterize_small(Tile& tile, const TriangleLanes& triangles, Int ids, std::size_t count,
                     Phase phase) {
  if (tile.setup->samples.size() == 1) {
    SmallTriangles<1>(triangles, ids, tile.rect).draw(tile, count, phase);
  } else {
    SmallTriangles<4>(triangles, ids, tile.rect).draw(tile, count, phase);
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
