// Transforms a meshlet's vertices, and drops its triangles that cannot cover a sample.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/meshlet.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/raster/geometry-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

void transform_meshlet(const Projection& projection, const Object& object,
                       const CookedGeometry& geometry, const Meshlet& meshlet,
                       ScreenVertices& on_screen, ViewVertices* in_view) {
  const Matrix view_from_object = splat(object.view_from_object);
  const Float3 pivot = splat(object.pivot);
  const Vec3* positions = geometry.positions.data();
  const std::uint32_t* vertices = &geometry.meshlet_vertices[meshlet.first_vertex];
  const std::size_t count = meshlet.vertex_count;
  // In two loops, since more packets of a short one are under way at once.
  std::array<Float3, Meshlet::max_vertices / lanes> points;
  for (std::size_t first = 0; first < count; first += lanes) {
    const Float3 local =
        load_rows([&](std::size_t lane) { return positions + vertices[first + lane]; }).xyz;
    points[first / lanes] = transform_point(view_from_object, local - pivot);
  }
  for (std::size_t first = 0; first < count; first += lanes) {
    const Float3& point = points[first / lanes];
    const Float inverse_w = projection.is_orthographic ? splat(1.0f) : splat(-1.0f) / point.z;
    const Float x = point.x * inverse_w * splat(projection.focal_x) + splat(projection.principal_x);
    const Float y = point.y * inverse_w * splat(projection.focal_y) + splat(projection.principal_y);

    Float is_inside = hn::BitCast(floats, splat(1));
    if (in_view != nullptr) {
      const Float band = splat(float{guard_band});
      const FloatMask is_in_band = hn::And(hn::Abs(x) <= band, hn::Abs(y) <= band);
      is_inside =
          hn::IfThenElseZero(hn::And(is_in_band, point.z <= splat(-projection.near)), is_inside);
      store_rows({point, is_inside}, &(*in_view)[first]);
    }
    store_rows({{hn::BitCast(floats, to_int(x)), hn::BitCast(floats, to_int(y)),
                 projection.is_orthographic ? point.z : inverse_w},
                is_inside},
               &on_screen[first]);
  }
}

void cull_triangles(const Setup& setup, std::span<const MeshletTriangle> triangles,
                    const ScreenVertices& vertices, Facing facing, const Rect& clip,
                    TrianglesBySize& kept) {
  // A sign that is not drawn gets a threshold that no area passes.
  const Int negative_below =
      splat(facing.draws_negative ? 0 : std::numeric_limits<std::int32_t>::min());
  const Int positive_above =
      splat(facing.draws_positive ? 0 : std::numeric_limits<std::int32_t>::max());
  std::size_t tiny_count = 0;
  std::size_t small_count = 0;
  std::size_t large_count = 0;
  for (std::size_t first = 0; first < triangles.size(); first += lanes) {
    const MeshletTriangle* next = &triangles[first];
    const TriangleLanes corners =
        load_triangles(vertices, [next](std::size_t lane) { return next[lane].data(); });
    const Int left = hn::Max(corners.left(), splat(clip.left));
    const Int top = hn::Max(corners.top(), splat(clip.top));
    const Int width = hn::Min(corners.right(), splat(clip.right)) - left;
    const Int height = hn::Min(corners.bottom(), splat(clip.bottom)) - top;
    const Int side = hn::Max(corners.right() - corners.left(), corners.bottom() - corners.top());

    const Int area = corners.area();
    const Int numbers = splat(static_cast<int>(first)) + lane_numbers();
    const IntMask may_show = hn::And(numbers < splat(static_cast<int>(triangles.size())),
                                     holds_a_sample(setup.samples, left, top, width, height));
    const IntMask shows = hn::And(may_show, hn::Or(negative_below > area, area > positive_above));
    const IntMask is_tiny = side < splat(tiny_side * subpixels);
    const IntMask is_large = side > splat(small_side * subpixels - 1);
    tiny_count += pack(numbers, hn::And(is_tiny, shows), &kept.tiny.numbers[tiny_count]);
    small_count += pack(numbers, hn::AndNot(hn::Or(is_tiny, is_large), shows),
                        &kept.small.numbers[small_count]);
    if (HWY_UNLIKELY(any(is_large))) {
      large_count += pack(numbers, hn::And(is_large, may_show), &kept.large.numbers[large_count]);
    }
  }
  store(splat(0), &kept.tiny.numbers[tiny_count]);
  store(splat(0), &kept.small.numbers[small_count]);
  kept.tiny.count = tiny_count;
  kept.small.count = small_count;
  kept.large.count = large_count;
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
