// Rasterizes triangles of a few pixels, one in each lane. A row of pixels would be all but empty
// for them, and their set-up would cost far more than their samples.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/raster_tiny.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/raster/raster-inl.hpp"
#include "render/cpu/raster/triangle_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// Each lane's rectangle of candidate pixels, at most `tiny_side` each way.
struct Window {
  Int left;
  Int top;
  Int columns;
  Int rows;
};

HWY_INLINE Window window_of(const TriangleLanes& triangles, const Rect& tile, SamplePosition sample,
                            IntMask active) {
  const Int left = hn::ShiftRight<subpixel_bits>(hn::Max(triangles.left(), splat(tile.left)) +
                                                 splat(subpixels - 1 - sample.x));
  const Int top = hn::ShiftRight<subpixel_bits>(hn::Max(triangles.top(), splat(tile.top)) +
                                                splat(subpixels - 1 - sample.y));
  const Int right = hn::ShiftRight<subpixel_bits>(hn::Min(triangles.right(), splat(tile.right)) +
                                                  splat(subpixels - sample.x));
  const Int bottom = hn::ShiftRight<subpixel_bits>(hn::Min(triangles.bottom(), splat(tile.bottom)) +
                                                   splat(subpixels - sample.y));
  const IntMask is_open = hn::And(active, hn::And(right > left, bottom > top));
  return {left, top, hn::IfThenElseZero(is_open, right - left),
          hn::IfThenElseZero(is_open, bottom - top)};
}

/// A bit for each covered pixel of the window, four to a row. `values` are the edges at its corner.
HWY_INLINE Int coverage_of(const std::array<EdgeLanes, 3>& edges, std::array<Int, 3> values,
                           const Window& window) {
  Int coverage = splat(0);
  for (int row = 0; any(window.rows > splat(row)); ++row) {
    std::array<Int, 3> along = values;
    Int row_bits = splat(0);
    HWY_UNROLL(4)
    for (int column = 0; column < tiny_side; ++column) {
      const Int outside = along[0] | along[1] | along[2] | (window.columns - splat(column + 1));
      row_bits = row_bits | hn::AndNot(hn::BroadcastSignBit(outside), splat(1 << column));
      for (std::size_t i = 0; i < 3; ++i) along[i] = along[i] + edges[i].per_x;
    }
    coverage = coverage | hn::IfThenElseZero(window.rows > splat(row),
                                             hn::ShiftLeftSame(row_bits, row * tiny_side));
    for (std::size_t i = 0; i < 3; ++i) values[i] = values[i] + edges[i].per_y;
  }
  return coverage;
}

/// The samples of one plane that a vector of triangles covers.
struct Hits {
  static constexpr std::size_t capacity = (tiny_side * tiny_side + 1) * lanes;

  std::array<std::uint32_t, capacity> pixels;
  std::array<std::uint32_t, capacity> ids;
  std::array<float, capacity> depths;
  std::size_t count;
};

HWY_INLINE void list_hits(Int coverage, const Window& window, SamplePosition first_sample,
                          const DepthLanes& depth, Float rise, Int ids, Hits& hits) {
  std::size_t count = 0;
  for (IntMask is_left = coverage > splat(0); any(is_left); is_left = coverage > splat(0)) {
    const Int lowest = coverage & hn::Neg(coverage);
    coverage = coverage ^ lowest;
    // A power of two's exponent is its bit's number.
    const Int bit = hn::ShiftRight<23>(hn::BitCast(ints, to_float(lowest))) - splat(127);
    const Int x = window.left + (bit & splat(3));
    const Int y = window.top + hn::ShiftRight<2>(bit);
    const Packer packer(is_left);
    const Float first_depth = depth.at(hn::ShiftLeft<subpixel_bits>(x) + splat(first_sample.x),
                                       hn::ShiftLeft<subpixel_bits>(y) + splat(first_sample.y));
    packer.pack(hn::Min(first_depth + rise, depth.nearest), &hits.depths[count]);
    packer.pack(ids, &hits.ids[count]);
    packer.pack(pixels_at(x, y), &hits.pixels[count]);
    count += packer.count();
  }
  hits.count = count;
}

HWY_INLINE void write_hits(Tile& tile, const Hits& hits, std::size_t sample) {
  std::uint64_t blocks = 0;
  for (std::size_t i = 0; i < hits.count; ++i) {
    tile.write_sample(sample * plane_stride + hits.pixels[i], hits.depths[i], hits.ids[i]);
    blocks |= std::uint64_t{1} << (hits.pixels[i] / block_pixels);
  }
  tile.stale_blocks |= blocks;
}

HWY_INLINE void queue_hits(Tile& tile, const Hits& hits, std::size_t sample) {
  FragmentQueue& queue = tile.queue;
  std::size_t end = queue.count;
  for (std::size_t i = 0; i < hits.count; ++i) {
    queue.ids[end] = hits.ids[i];
    queue.places[end] = hits.pixels[i] | 1u << (coverage_shift + sample);
    queue.depths[sample][end] = hits.depths[i];
    end += std::size_t{hits.depths[i] >= tile.depths[sample * plane_stride + hits.pixels[i]]};
  }
  queue.count = end;
}

}  // namespace

void rasterize_tiny(Tile& tile, const TriangleLanes& triangles, Int ids, std::size_t count,
                    Phase phase) {
  const IntMask active = hn::FirstN(ints, count);
  const Int area = triangles.area();
  const IntMask is_negative = area < splat(0);
  const std::array<EdgeLanes, 3> edges = {edge_lanes(triangles, 0, is_negative),
                                          edge_lanes(triangles, 1, is_negative),
                                          edge_lanes(triangles, 2, is_negative)};
  const DepthLanes depth = depth_lanes(triangles, area);

  const SamplePosition first_sample = tile.setup->samples[0];
  Hits hits;
  for (std::size_t sample = 0; sample < tile.setup->samples.size(); ++sample) {
    const SamplePosition position = tile.setup->samples[sample];
    const Window window = window_of(triangles, tile.rect, position, active);
    const Int x = hn::ShiftLeft<subpixel_bits>(window.left) + splat(position.x);
    const Int y = hn::ShiftLeft<subpixel_bits>(window.top) + splat(position.y);
    // Less their low eight bits, as in raster.cpp, so that a step of one pixel is `per_x` or
    // `per_y`.
    std::array<Int, 3> values;
    for (std::size_t i = 0; i < 3; ++i) {
      values[i] =
          hn::ShiftRight<subpixel_bits>(edges[i].per_x * (x - triangles.x[i]) +
                                        edges[i].per_y * (y - triangles.y[i]) + edges[i].bias);
    }
    list_hits(coverage_of(edges, values, window), window, first_sample, depth,
              depth.rise(first_sample, position), ids, hits);
    if (phase == opaque_phase) {
      write_hits(tile, hits, sample);
    } else {
      queue_hits(tile, hits, sample);
    }
  }
  if (phase != opaque_phase && tile.queue.count >= shading_run) flush_masked(tile);
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
