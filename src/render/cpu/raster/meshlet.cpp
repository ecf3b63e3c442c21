// Transforms a meshlet's vertices, and drops its triangles that cannot cover a sample.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/meshlet.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/raster/geometry-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

void transform_meshlet(const Projection& projection, const Object& object,
                       const CookedGeometry& geometry, const Meshlet& meshlet,
                       ScreenMeshlet& on_screen, ViewVertices* in_view) {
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
    const Float depth = projection.is_orthographic ? point.z : inverse_w;
    store_rows({{hn::BitCast(floats, to_int(x)), hn::BitCast(floats, to_int(y)), depth}, is_inside},
               &on_screen.rows[first]);
    if (!HWY_CAP_GE512) continue;
    store(to_int(x), &on_screen.x[first]);
    store(to_int(y), &on_screen.y[first]);
    store(depth, &on_screen.depth[first]);
  }
}

void cull_triangles(const Setup& setup, std::span<const MeshletTriangle> triangles,
                    const ScreenMeshlet& vertices, Facing facing, const Rect& clip,
                    TrianglesBySize& kept) {
  // A sign that is not drawn gets a threshold that no area passes.
  const Int negative_below =
      splat(facing.draws_negative ? 0 : std::numeric_limits<std::int32_t>::min());
  const Int positive_above =
      splat(facing.draws_positive ? 0 : std::numeric_limits<std::int32_t>::max());
  constexpr int occluder_side = 24;  // In pixels.
  Int longest_side = splat(0);
  std::size_t tiny_count = 0;
  std::size_t small_count = 0;
  std::size_t large_count = 0;
  for (std::size_t first = 0; first < triangles.size(); first += lanes) {
    const TriangleLanes corners = load_triangles(vertices, &triangles[first]);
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
    const Int low_bytes = (numbers | splat(facing.is_mirrored ? 0 : back_bit)) ^
                          hn::IfThenElseZero(area < splat(0), splat(back_bit));
    const Int words =
        (load(reinterpret_cast<const std::uint32_t*>(&triangles[first])) & splat(0xffffff)) |
        hn::ShiftLeft<24>(low_bytes);
    tiny_count += pack(words, hn::And(is_tiny, shows), &kept.tiny.words[tiny_count]);
    small_count +=
        pack(words, hn::AndNot(hn::Or(is_tiny, is_large), shows), &kept.small.words[small_count]);
    if (HWY_UNLIKELY(any(is_large))) {
      large_count += pack(words, hn::And(is_large, may_show), &kept.large.words[large_count]);
    }
    longest_side = hn::Max(longest_side, hn::IfThenElseZero(shows, side));
  }
  store(splat(0), &kept.tiny.words[tiny_count]);
  store(splat(0), &kept.small.words[small_count]);
  kept.hides_much = any(longest_side > splat(occluder_side * subpixels));
  kept.tiny.count = tiny_count;
  kept.small.count = small_count;
  kept.large.count = large_count;
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
