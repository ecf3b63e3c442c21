// Rasterizes small opaque points. Each covers the same samples, at the same depth, as the two
// triangles that `Assembler` would make of it.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/points.cpp"
#include <hwy/foreach_target.h>

#include <limits>
#include "render/cpu/raster/depth_test-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// A vector of points, and a list of the vectors of pixels that they may touch.
template <std::size_t Samples>
class Points {
 public:
  /// `points` are their first corners, and `radius` is half their side.
  HWY_INLINE Points(const Tile& tile, const TriangleLanes& points, IntMask active,
                    std::int32_t radius, std::uint32_t first_id)
      : first_id_(first_id), radius_(static_cast<float>(radius)) {
    const Int x = points.x[0] - splat(tile.rect.left);
    const Int y = points.y[0] - splat(tile.rect.top);
    // The top-left rule leaves out the right and bottom sides, which moves the middle by a half.
    store(to_float(x) - splat(0.5f), middle_x_.data());
    store(to_float(y) - splat(0.5f), middle_y_.data());
    store(points.depth[0], depths_.data());

    constexpr std::int32_t margin = sample_margin<Samples>;
    const auto first = [&](Int middle) HWY_ATTR {
      return hn::Max(hn::ShiftRight<subpixel_bits>(middle + splat(margin - 1 - radius)), splat(0));
    };
    const auto last = [&](Int middle, std::int32_t side) HWY_ATTR {
      return hn::ShiftRight<subpixel_bits>(
          hn::Min(middle + splat(radius - 1 - margin), splat(side)));
    };
    list(tile, first(x) & splat(-vector_columns), first(y) & splat(-vector_rows),
         last(x, tile.rect.right - tile.rect.left), last(y, tile.rect.bottom - tile.rect.top),
         active);
  }

  template <class Visit>
  HWY_INLINE void for_each_vector(const Visit& visit) const {
    const Float columns = to_float(hn::ShiftLeft<subpixel_bits>(lane_columns()));
    const Float rows = to_float(hn::ShiftLeft<subpixel_bits>(lane_rows()));
    for (std::size_t i = 0, count = count_; i < count; ++i) {
      const std::uint32_t which = places_[i] >> coverage_shift;
      const Float x = columns + splat(xs_[i]);
      const Float y = rows + splat(ys_[i]);
      Coverage<Samples> coverage;
      coverage.pixel = places_[i] & pixel_mask;
      coverage.id = first_id_ + which;
      HWY_UNROLL(4)
      for (std::size_t sample = 0; sample < Samples; ++sample) {
        const SamplePosition position = sample_positions(Samples)[sample];
        coverage.is_inside[sample] =
            hn::Max(hn::Abs(x + splat(static_cast<float>(position.x))),
                    hn::Abs(y + splat(static_cast<float>(position.y)))) < splat(radius_);
        coverage.depths[sample] = splat(depths_[which]);
      }
      visit(coverage);
    }
  }

 private:
  /// A point reaches into one more pixel than its side, and two more vectors than it fills.
  static constexpr std::size_t max_side = 2 * max_small_point_radius / subpixels + 1;
  static constexpr std::size_t capacity =
      ((max_side / vector_columns + 2) * (max_side / vector_rows + 2) + 1) * lanes;

  HWY_INLINE void list(const Tile& tile, Int left, Int top, Int right, Int bottom, IntMask active) {
    const Float nearest =
        tile.setup->culls ? load(depths_.data()) : splat(std::numeric_limits<float>::infinity());
    std::size_t count = 0;
    for (Int x = left; any(hn::AndNot(x > right, active)); x = x + splat(vector_columns)) {
      const IntMask is_in_columns = hn::AndNot(x > right, active);
      for (Int y = top; any(hn::AndNot(y > bottom, is_in_columns)); y = y + splat(vector_rows)) {
        const Int pixel = pixels_at(x, y);
        const Float farthest = look_up_in_64(tile.farthest.data(), hn::ShiftRight<6>(pixel));
        const Packer packer(
            hn::And(hn::AndNot(y > bottom, is_in_columns), for_ints(farthest <= nearest)));
        packer.pack(pixel | hn::ShiftLeft<coverage_shift>(lane_numbers()), &places_[count]);
        packer.pack(to_float(hn::ShiftLeft<subpixel_bits>(x)) - load(middle_x_.data()),
                    &xs_[count]);
        packer.pack(to_float(hn::ShiftLeft<subpixel_bits>(y)) - load(middle_y_.data()),
                    &ys_[count]);
        count += packer.count();
      }
    }
    count_ = count;
  }

  std::uint32_t first_id_;
  float radius_;
  PerLane<float> middle_x_;
  PerLane<float> middle_y_;
  PerLane<float> depths_;
  /// Of the listed vectors: the first pixel with the point's lane above it, and that pixel's corner
  /// from the point's middle.
  std::array<std::uint32_t, capacity> places_;
  std::array<float, capacity> xs_;
  std::array<float, capacity> ys_;
  std::size_t count_ = 0;
};

template <std::size_t Samples>
void draw_points(Tile& tile, std::span<const MeshletTriangle> points, std::int32_t radius,
                 std::uint32_t first_id) {
  for (std::size_t first = 0; first < points.size(); first += lanes) {
    const Points<Samples> source(tile, load_triangles(tile.vertices, &points[first]),
                                 hn::FirstN(ints, std::min(lanes, points.size() - first)), radius,
                                 first_id + static_cast<std::uint32_t>(first));
    test_depth<Samples>(tile, source, opaque_phase);
  }
}

}  // namespace

void rasterize_points(Tile& tile, std::span<const MeshletTriangle> points, std::int32_t radius,
                      std::uint32_t first_id) {
  tile.costs.counters[rasterized_triangles] += 2 * points.size();
  (tile.setup->samples.size() == 1 ? draw_points<1> : draw_points<4>)(tile, points, radius,
                                                                      first_id);
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
