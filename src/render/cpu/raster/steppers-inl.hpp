// What the rasterizer needs to know of triangles that it draws a row at a time.

#if defined(SPINNEY_CPU_STEPPERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINNEY_CPU_STEPPERS_INL
#undef SPINNEY_CPU_STEPPERS_INL
#else
#define SPINNEY_CPU_STEPPERS_INL
#endif

#include <limits>

#include "render/cpu/raster/triangle_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

using Ints = PerLane<std::int32_t>;

/// Triangles in the tile's coordinates, to be stepped a whole pixel at a time in 32 bits. Samples
/// are whole pixels apart, so an edge's low eight bits never change its sign, and are left out.
template <std::size_t Samples>
struct Steppers {
  std::array<Ints, 3> per_x;
  std::array<Ints, 3> per_y;
  std::array<std::array<Ints, 3>, Samples> at_origin;
  /// Each edge's greatest value in the first row of the tile's first block.
  std::array<Ints, 3> max_in_row;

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
    store(most + hn::Max(edge.per_x, splat(0)) * splat(block_side - 1), max_in_row[i].data());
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
      max_in_row[i][0] = most + (block_side - 1) * std::max(edges[i].per_x, 0);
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

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
