// Rasterizes one triangle of any size. It first lists the vectors of pixels that the triangle may
// touch, so that the loop over them has no branch to mispredict.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/raster.cpp"
#include <hwy/foreach_target.h>

#include <limits>
#include "render/cpu/raster/depth_test-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// The lanes of a vector's first row take `first`, and those of a second row take `second`.
template <class Vector>
HWY_INLINE Vector by_row(Vector first, Vector second) {
  if (vector_rows == 1) return first;
  return hn::IfThenElse(hn::FirstN(hn::DFromV<Vector>(), block_side), first, second);
}

/// An edge in the tile's coordinates, to be stepped a whole pixel at a time in 32 bits. Samples are
/// whole pixels apart, so its low eight bits never change its sign, and are left out.
template <std::size_t Samples>
struct TileEdge {
  std::int32_t per_x;
  std::int32_t per_y;
  std::array<std::int32_t, Samples> at_origin;
  std::int32_t max_in_rows;  ///< In the first `vector_rows` of the tile's first block.

  void set(const Edge& edge, const Rect& tile) {
    // Within a tile an edge changes by under 2³⁰, so clamping to that keeps every sign.
    constexpr std::int64_t limit = 1 << 30;
    per_x = edge.per_x;
    per_y = edge.per_y;
    for (std::size_t sample = 0; sample < Samples; ++sample) {
      const SamplePosition position = sample_positions(Samples)[sample];
      const std::int64_t value =
          edge.at(tile.left + position.x, tile.top + position.y) >> subpixel_bits;
      at_origin[sample] = static_cast<std::int32_t>(std::clamp(value, -limit, limit));
    }
    max_in_rows = std::ranges::max(at_origin) + (block_side - 1) * std::max(per_x, 0) +
                  (vector_rows - 1) * std::max(per_y, 0);
  }
};

/// The scalar form of `DepthLanes`.
template <std::size_t Samples>
struct DepthPlane {
  float farthest;
  float nearest;
  float per_x;
  float per_y;
  /// From the farthest corner to the first sample of the tile, in subpixels.
  std::int32_t from_anchor_x;
  std::int32_t from_anchor_y;
  std::array<float, Samples> rises;

  DepthPlane(const ScreenTriangle& triangle, const Rect& tile) {
    const auto& [a, b, c] = triangle.corners;
    const float inverse_area = 1 / static_cast<float>(doubled_area(a, b, c));
    const float rise_b = b.depth - a.depth;
    const float rise_c = c.depth - a.depth;
    per_x = (rise_b * static_cast<float>(c.y - a.y) - rise_c * static_cast<float>(b.y - a.y)) *
            inverse_area;
    per_y = (rise_c * static_cast<float>(b.x - a.x) - rise_b * static_cast<float>(c.x - a.x)) *
            inverse_area;

    // Counting from the far end keeps the small depths there as exact as reversed depth promises.
    const ScreenVertex* anchor = b.depth < a.depth ? &b : &a;
    if (c.depth < anchor->depth) anchor = &c;
    farthest = anchor->depth;
    nearest = std::max({a.depth, b.depth, c.depth});
    const std::span<const SamplePosition> samples = sample_positions(Samples);
    from_anchor_x = tile.left + samples[0].x - anchor->x;
    from_anchor_y = tile.top + samples[0].y - anchor->y;
    for (std::size_t i = 0; i < Samples; ++i) {
      rises[i] = per_x * static_cast<float>(samples[i].x - samples[0].x) +
                 per_y * static_cast<float>(samples[i].y - samples[0].y);
    }
  }
};

/// One triangle on the tile. Its edges and its depth are each a sum of what depends on x and what
/// depends on y, and those parts are worked out once.
template <std::size_t Samples>
class LargeTriangle {
 public:
  /// `pixels` are those of the tile that have a sample in its rectangle.
  HWY_INLINE LargeTriangle(Tile& tile, const ScreenTriangle& triangle, std::uint32_t id,
                           const Rect& pixels)
      : plane_(triangle, tile.rect), id_(id) {
    const std::array<Edge, 3> edges = edges_of(triangle);
    for (std::size_t i = 0; i < 3; ++i) edges_[i].set(edges[i], tile.rect);
    for (int x = pixels.left & -block_side; x <= (pixels.right | (block_side - 1));
         x += vector_columns) {
      set_up_columns(x);
    }
    for (int y = pixels.top & -vector_columns; y <= pixels.bottom; y += int{lanes}) {
      list_rows(tile, pixels, y, set_up_rows(y));
    }
  }

  template <class Visit>
  HWY_INLINE void for_each_vector(const Visit& visit) const {
    for (const std::size_t first : std::span(listed_).first(count_)) {
      const std::size_t y = (first >> 6 & 56) | (first >> 3 & 7);
      for (std::size_t x = 0; x < block_side; x += vector_columns) {
        visit(coverage_at(first + x, columns_[((first >> 3 & 56) + x) / vector_columns], y));
      }
    }
  }

 private:
  struct Columns {
    std::array<Int, 3> edges;
    Float depth;
  };

  HWY_INLINE void set_up_columns(int left) {
    Columns& columns = columns_[static_cast<std::size_t>(left) / vector_columns];
    const Int x = splat(left) + lane_columns();
    for (std::size_t i = 0; i < 3; ++i) {
      columns.edges[i] = x * splat(edges_[i].per_x) + by_row(splat(0), splat(edges_[i].per_y));
    }
    const Int across = hn::ShiftLeft<subpixel_bits>(x) + splat(plane_.from_anchor_x);
    columns.depth = splat(plane_.farthest) + splat(plane_.per_x) * to_float(across);
  }

  /// Returns each edge's greatest value in these rows of the tile's first column of blocks.
  HWY_INLINE std::array<Int, 3> set_up_rows(int top) {
    const Int y = splat(top) + lane_numbers();
    std::array<Int, 3> most;
    for (std::size_t i = 0; i < 3; ++i) {
      const Int edge = y * splat(edges_[i].per_y);
      store(edge, row_edges_[i].data() + top);
      most[i] = edge + splat(edges_[i].max_in_rows);
    }
    const Int down = hn::ShiftLeft<subpixel_bits>(y) + splat(plane_.from_anchor_y);
    store(splat(plane_.per_y) * to_float(down), row_depths_.data() + top);
    return most;
  }

  HWY_INLINE void list_rows(Tile& tile, const Rect& pixels, int top,
                            const std::array<Int, 3>& most) {
    const Int y = splat(top) + lane_numbers();
    const Int outside = (y - splat(pixels.top & -vector_rows)) | (splat(pixels.bottom) - y) |
                        hn::ShiftLeft<31>(y & splat(vector_rows - 1));
    const Int rows = pixels_at(splat(0), y);
    const float nearest =
        tile.setup->culls ? plane_.nearest : std::numeric_limits<float>::infinity();
    // For a small triangle, looking at a whole block again would cost more than it could save.
    const bool refreshes = pixels.longer_side() >= 2 * block_side;
    std::size_t count = count_;
    for (int left = pixels.left & -block_side; left <= pixels.right; left += block_side) {
      const auto edge = [&](std::size_t i)
                            HWY_ATTR { return most[i] + splat(left * edges_[i].per_x); };
      const IntMask is_touched = (edge(0) | edge(1) | edge(2) | outside) > splat(-1);
      // Sixteen lanes reach into the block below, which a tile's last row of blocks lacks.
      const std::size_t block = block_at(left / block_side, top / block_side);
      const std::size_t below = (block + 8) % tile_blocks;
      if (refreshes && (bits_of(is_touched) & 0xff) != 0) refresh_farthest(tile, block);
      if (refreshes && bits_of(is_touched) > 0xff) refresh_farthest(tile, below);
      const Float farthest = by_row(splat(tile.farthest[block]), splat(tile.farthest[below]));
      count += pack(rows + splat(left * block_side),
                    hn::And(is_touched, for_ints(farthest <= splat(nearest))), &listed_[count]);
    }
    count_ = count;
  }

  [[nodiscard]] HWY_INLINE Coverage<Samples> coverage_at(std::size_t pixel, const Columns& columns,
                                                         std::size_t y) const {
    std::array<Int, 3> edges;
    for (std::size_t i = 0; i < 3; ++i) edges[i] = columns.edges[i] + splat(row_edges_[i][y]);
    const Float depth =
        columns.depth + by_row(splat(row_depths_[y]), splat(row_depths_[y + vector_rows - 1]));
    Coverage<Samples> coverage;
    coverage.pixel = pixel;
    coverage.id = id_;
    HWY_UNROLL(4)
    for (std::size_t sample = 0; sample < Samples; ++sample) {
      const auto edge = [&](std::size_t i)
                            HWY_ATTR { return edges[i] + splat(edges_[i].at_origin[sample]); };
      coverage.is_inside[sample] = for_floats((edge(0) | edge(1) | edge(2)) > splat(-1));
      coverage.depths[sample] =
          hn::Min(sample == 0 ? depth : depth + splat(plane_.rises[sample]), splat(plane_.nearest));
    }
    return coverage;
  }

  std::array<Columns, tile_side / vector_columns> columns_;
  std::array<TileEdge<Samples>, 3> edges_;
  DepthPlane<Samples> plane_;
  std::uint32_t id_;
  std::array<std::array<std::int32_t, tile_side + max_lanes>, 3> row_edges_;
  std::array<float, tile_side + max_lanes> row_depths_;
  /// The first pixels of rows of blocks, or of pairs of rows.
  std::array<std::uint32_t, tile_pixels / block_side + max_lanes> listed_;
  std::size_t count_ = 0;
};

template <std::size_t Samples>
void rasterize_one(Tile& tile, const ScreenTriangle& triangle, std::uint32_t id, Phase phase) {
  constexpr std::int32_t margin = sample_margin<Samples>;
  const Rect rect = triangle.bounds().rect.within(tile.rect).relative_to(tile.rect);
  const Rect pixels = {
      (rect.left + margin - 1) >> subpixel_bits, (rect.top + margin - 1) >> subpixel_bits,
      (rect.right - margin) >> subpixel_bits, (rect.bottom - margin) >> subpixel_bits};
  if (pixels.empty()) return;
  test_depth<Samples>(tile, LargeTriangle<Samples>(tile, triangle, id, pixels), phase);
}

}  // namespace

void rasterize_triangle(Tile& tile, const ScreenTriangle& triangle, std::uint32_t id, Phase phase) {
  ++tile.costs.counters[rasterized_triangles];
  (tile.setup->samples.size() == 1 ? rasterize_one<1> : rasterize_one<4>)(tile, triangle, id,
                                                                          phase);
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
