// The set-up of triangles under 128 pixels across, one in each lane.

#if defined(SPINNEY_CPU_TRIANGLE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINNEY_CPU_TRIANGLE_LANES_INL
#undef SPINNEY_CPU_TRIANGLE_LANES_INL
#else
#define SPINNEY_CPU_TRIANGLE_LANES_INL
#endif

#include "render/cpu/raster/geometry-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

/// The lanes' form of `Edge`.
struct EdgeLanes {
  Int per_x;
  Int per_y;
  Int bias;
};

HWY_INLINE EdgeLanes edge_lanes(const TriangleLanes& triangles, std::size_t from,
                                IntMask is_negative) {
  const std::size_t to = (from + 1) % 3;
  const Int sign = hn::VecFromMask(ints, is_negative);
  const Int per_x = ((triangles.y[from] - triangles.y[to]) ^ sign) - sign;
  const Int per_y = ((triangles.x[to] - triangles.x[from]) ^ sign) - sign;
  const IntMask is_top_or_left =
      hn::Or(per_x > splat(0), hn::And(per_x == splat(0), per_y > splat(0)));
  return {per_x, per_y, hn::IfThenZeroElse(is_top_or_left, splat(-1))};
}

struct DepthLanes {
  Int anchor_x;
  Int anchor_y;
  Float farthest;
  Float nearest;
  Float per_x;
  Float per_y;

  /// Not held to `nearest`.
  [[nodiscard]] HWY_INLINE Float at(Int x, Int y) const {
    return farthest + per_x * to_float(x - anchor_x) + per_y * to_float(y - anchor_y);
  }

  [[nodiscard]] HWY_INLINE Float rise(SamplePosition from, SamplePosition to) const {
    return per_x * splat(static_cast<float>(to.x - from.x)) +
           per_y * splat(static_cast<float>(to.y - from.y));
  }
};

HWY_INLINE DepthLanes depth_lanes(const TriangleLanes& triangles, Int area) {
  const auto& [x, y, depth] = triangles;
  const Float inverse_area = splat(1.0f) / to_float(area);
  const Float rise_b = depth[1] - depth[0];
  const Float rise_c = depth[2] - depth[0];
  DepthLanes result{
      x[0],
      y[0],
      depth[0],
      hn::Max(depth[0], hn::Max(depth[1], depth[2])),
      (rise_b * to_float(y[2] - y[0]) - rise_c * to_float(y[1] - y[0])) * inverse_area,
      (rise_c * to_float(x[1] - x[0]) - rise_b * to_float(x[2] - x[0])) * inverse_area};
  for (std::size_t corner = 1; corner < 3; ++corner) {
    const FloatMask is_farther = depth[corner] < result.farthest;
    result.anchor_x = hn::IfThenElse(for_ints(is_farther), x[corner], result.anchor_x);
    result.anchor_y = hn::IfThenElse(for_ints(is_farther), y[corner], result.anchor_y);
    result.farthest = hn::IfThenElse(is_farther, depth[corner], result.farthest);
  }
  return result;
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
