// Projects bounds onto the screen. Every bound errs outward, so culling never changes a picture.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/cull.cpp"
#include <hwy/foreach_target.h>

#include <bit>
#include <limits>
#include "core/affine.hpp"
#include "render/cpu/raster/geometry-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// In each lane, a box and a sphere with one centre, and the matrix that takes them to view space.
struct Volume {
  Matrix matrix;
  Float3 center;
  Float3 half_size;
  Float radius;

  /// How far dot(row, point) can stray from its value at the centre.
  [[nodiscard]] HWY_INLINE Float extent(const Float3& row) const {
    return hn::Min(dot(abs(row), half_size), length(row) * radius);
  }

  /// More than rounding can move a vertex in view space: some sixteen ulps of the largest term.
  [[nodiscard]] HWY_INLINE Float rounding() const {
    const Float3 column_sums = abs(matrix.x.xyz) + abs(matrix.y.xyz) + abs(matrix.z.xyz);
    const Float moved = sum(abs({matrix.x.w, matrix.y.w, matrix.z.w}));
    return (dot(column_sums, abs(center) + half_size) + moved) * splat(1e-6f);
  }
};

/// One axis of the screen.
struct Axis {
  float focal;
  float principal;
  std::int32_t clip_low;
  std::int32_t clip_high;
  std::int32_t margin;  ///< How far lines and points reach past their vertices.
};

struct Interval {
  Float low;
  Float high;
};

/// A volume's centre and depth range in view space.
struct ViewVolume {
  Float3 center;
  Float rounding;
  Float min_distance;
  Float max_distance;
};

/// Expects the volume to lie beyond the eye.
HWY_INLINE Interval project(const Projection& projection, const Axis& axis, const Volume& volume,
                            const Float3& row, Float center, const ViewVolume& in_view) {
  Float spread;
  if (projection.is_orthographic) {
    spread = volume.extent(row) + in_view.rounding;
  } else {
    // A point's slope x / w differs from the centre's, s, by (x - s w) / w, whose numerator is
    // linear.
    center = center / hn::Neg(in_view.center.z);
    spread = (volume.extent(row + volume.matrix.z.xyz * center) +
              in_view.rounding * (splat(1.0f) + hn::Abs(center))) /
             in_view.min_distance;
  }
  const Float middle = center * splat(axis.focal) + splat(axis.principal);
  spread = spread * splat(std::abs(axis.focal)) +
           splat(static_cast<float>(axis.margin + 2));  // Snapping moves a vertex too.
  return {middle - spread, middle + spread};
}

/// The frustum's two planes across one axis, for volumes too near the eye to project well.
HWY_INLINE FloatMask is_between_planes(const Axis& axis, const Volume& volume, const Float3& row,
                                       Float center, const ViewVolume& in_view) {
  FloatMask is_between = hn::FirstN(floats, lanes);
  for (const int side : {-1, 1}) {
    const auto edge = static_cast<float>((side < 0 ? axis.clip_low : axis.clip_high) +
                                         side * (subpixels + axis.margin));
    const Float slope = splat((edge - axis.principal) / axis.focal);
    const Float outward = (center + slope * in_view.center.z) *
                          splat(std::copysign(1.0f, axis.focal) * static_cast<float>(side));
    const Float spread = volume.extent(row + volume.matrix.z.xyz * slope) +
                         in_view.rounding * (splat(1.0f) + hn::Abs(slope));
    is_between = hn::And(is_between, outward <= spread);
  }
  return is_between;
}

/// Appends the lanes of `wanted` that may show. Their indices are `indices[lane]`.
HWY_INLINE void keep_visible(const Setup& setup, std::int32_t stroke_radius, const Volume& volume,
                             FloatMask wanted, Int indices, const Rect& clip,
                             CullResults& survivors) {
  const Projection& projection = setup.projection;
  ViewVolume in_view;
  in_view.center = transform_point(volume.matrix, volume.center);
  in_view.rounding = volume.rounding();
  const Float depth_spread = volume.extent(volume.matrix.z.xyz) + in_view.rounding;
  in_view.min_distance = hn::Neg(in_view.center.z) - depth_spread;
  in_view.max_distance = depth_spread - in_view.center.z;

  const Axis across{projection.focal_x, projection.principal_x, clip.left, clip.right,
                    stroke_radius};
  const Axis down{projection.focal_y, projection.principal_y, clip.top, clip.bottom, stroke_radius};
  Interval x = project(projection, across, volume, volume.matrix.x.xyz, in_view.center.x, in_view);
  Interval y = project(projection, down, volume, volume.matrix.y.xyz, in_view.center.y, in_view);
  Float nearest = projection.is_orthographic ? hn::Neg(in_view.min_distance)
                                             : splat(1.0f) / in_view.min_distance;

  FloatMask is_unbounded = in_view.min_distance <= splat(projection.near);
  if (setup.culls) {
    wanted = hn::And(wanted, in_view.max_distance >= splat(projection.near));
    const FloatMask is_close = hn::Or(is_unbounded, in_view.min_distance < depth_spread);
    if (!projection.is_orthographic && any(hn::And(wanted, is_close))) {
      wanted = hn::And(wanted, is_between_planes(across, volume, volume.matrix.x.xyz,
                                                 in_view.center.x, in_view));
      wanted = hn::And(
          wanted, is_between_planes(down, volume, volume.matrix.y.xyz, in_view.center.y, in_view));
    }
  } else {
    is_unbounded = hn::FirstN(floats, lanes);
  }
  const Float band = splat(float{guard_band});
  x = {hn::IfThenElse(is_unbounded, hn::Neg(band), x.low),
       hn::IfThenElse(is_unbounded, band, x.high)};
  y = {hn::IfThenElse(is_unbounded, hn::Neg(band), y.low),
       hn::IfThenElse(is_unbounded, band, y.high)};
  nearest = hn::IfThenElse(is_unbounded, splat(std::numeric_limits<float>::infinity()), nearest);
  wanted = hn::And(wanted, nearest > splat(projection.far_depth));
  const FloatMask is_in_band = hn::And(hn::And(x.low > hn::Neg(band), x.high < band),
                                       hn::And(y.low > hn::Neg(band), y.high < band));

  const Int left = hn::Max(to_int(clamp(x.low, hn::Neg(band), band)), splat(clip.left));
  const Int top = hn::Max(to_int(clamp(y.low, hn::Neg(band), band)), splat(clip.top));
  const Int right = hn::Min(to_int(clamp(x.high, hn::Neg(band), band)), splat(clip.right));
  const Int bottom = hn::Min(to_int(clamp(y.high, hn::Neg(band), band)), splat(clip.bottom));
  const IntMask is_kept = hn::And(
      for_ints(wanted), holds_a_sample(setup.samples, left, top, right - left, bottom - top));
  unsigned kept = bits_of(is_kept);
  if (kept == 0) return;

  Packer(is_kept).pack(nearest, &survivors.nearest[survivors.count]);
  PerLane<Rect> rects;
  PerLane<float> depths;
  PerLane<std::uint32_t> numbers;
  store_rows({{hn::BitCast(floats, left), hn::BitCast(floats, top), hn::BitCast(floats, right)},
              hn::BitCast(floats, bottom)},
             rects.data());
  store(nearest, depths.data());
  store(indices, numbers.data());
  const unsigned in_band = bits_of(for_ints(is_in_band));
  for (; kept != 0; kept &= kept - 1) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(kept));
    // Field by field, since a copy would wait for the stores that made it.
    CullResult& result = survivors.items[survivors.count++];
    result.bounds.rect = rects[lane];
    result.bounds.nearest = depths[lane];
    result.index = numbers[lane];
    result.needs_clipping = (in_band >> lane & 1) == 0;
  }
}

/// `first` plus each lane's number, held short of `end`.
HWY_INLINE Int indices_from(std::uint32_t first, std::uint32_t end) {
  return hn::Min(splat(first) + lane_numbers(), splat(end - 1));
}

HWY_INLINE Volume group_volumes(const Draw& draw, const TreeBox* groups,
                                const PerLane<std::uint32_t>& numbers, float reach) {
  const Float4 center = load_rows([&](std::size_t lane) { return &groups[numbers[lane]].center; });
  const Float3 half_size =
      load_rows([&](std::size_t lane) { return &groups[numbers[lane]].half_size; }).xyz;
  const Float margin = center.w * splat(reach);
  return {splat(draw.view_from_local), center.xyz - splat(draw.pivot),
          half_size + all_three(margin), length(half_size) + margin};
}

/// The draw's matrix, with one of these columns inside it.
HWY_INLINE Matrix nested(const Draw& draw, const Float3& own_x, const Float3& own_y,
                         const Float3& own_z, const Float3& position) {
  const Matrix outer = splat(draw.view_from_local);
  const Float3 x = transform_vector(outer, own_x);
  const Float3 y = transform_vector(outer, own_y);
  const Float3 z = transform_vector(outer, own_z);
  const Float3 origin = transform_point(outer, position - splat(draw.pivot));
  return {{{x.x, y.x, z.x}, origin.x}, {{x.y, y.y, z.y}, origin.y}, {{x.z, y.z, z.z}, origin.z}};
}

HWY_INLINE Volume instance_volumes(const Draw& draw, const Affine* matrices,
                                   const PerLane<std::uint32_t>& numbers,
                                   const LocalBounds& bounds) {
  // A matrix is twelve floats, column by column.
  const auto start = [&](std::size_t lane) {
    return reinterpret_cast<const float*>(&matrices[numbers[lane]]);
  };
  const Float4 first = load_rows(start);
  const Float4 second = load_rows([&](std::size_t lane) { return start(lane) + 4; });
  const Float4 third = load_rows([&](std::size_t lane) { return start(lane) + 8; });
  return {nested(draw, first.xyz, {first.w, second.xyz.x, second.xyz.y},
                 {second.xyz.z, second.w, third.xyz.x}, {third.xyz.y, third.xyz.z, third.w}),
          splat(bounds.center), splat(bounds.half_size), splat(bounds.radius)};
}

/// Sets `is_near` for those that are within their distance of the viewer.
HWY_INLINE Volume plant_group_volumes(const Setup& setup, std::uint32_t block,
                                      const PlantGroup* groups,
                                      const PerLane<std::uint32_t>& numbers, FloatMask& is_near) {
  const Draw& draw = setup.plant_draws[block];
  const Float4 center = load_rows([&](std::size_t lane) { return &groups[numbers[lane]].center; });
  const Float4 half_size =
      load_rows([&](std::size_t lane) { return &groups[numbers[lane]].half_size; });
  const Float3 gap =
      abs(center.xyz - splat(setup.pass->plant_blocks[block].viewer)) - half_size.xyz;
  const Float zero = splat(0.0f);
  is_near =
      length({hn::Max(gap.x, zero), hn::Max(gap.y, zero), hn::Max(gap.z, zero)}) * splat(0.999f) <
      (setup.pass->target.kind == Target::Kind::shadow_map ? half_size.w : center.w);
  Volume volumes = {splat(draw.view_from_local), center.xyz - splat(draw.pivot), half_size.xyz,
                    length(half_size.xyz)};
  if (const float pressure = setup.pass->plant_blocks[block].wind.pressure; pressure > 0) {
    const Float bits =
        load_rows([&](std::size_t lane) { return &groups[numbers[lane]].first_child; }).w;
    const Float margin =
        hn::BitCast(floats, hn::BitCast(ints, bits) & splat(~0xffff)) * splat(pressure);
    volumes.half_size = volumes.half_size + all_three(margin);
    volumes.radius = volumes.radius + margin;
  }
  return volumes;
}

/// Likewise.
HWY_INLINE Volume plant_volumes(const Setup& setup, std::uint32_t block, const PackedPlant* plants,
                                const PerLane<std::uint32_t>& numbers, FloatMask& is_near) {
  const PlantBlock& source = setup.pass->plant_blocks[block];
  const PlantTypeDraw* types = &setup.pass->plant_types[source.first_type];
  const auto type = [&](std::size_t lane) { return types + plants[numbers[lane]].type; };
  const Float3 position =
      load_rows([&](std::size_t lane) { return &plants[numbers[lane]].position; }).xyz;
  const Float4 turn = load_rows([&](std::size_t lane) { return &plants[numbers[lane]].rotation; });
  const Float3 scale =
      load_rows([&](std::size_t lane) { return &plants[numbers[lane]].scale; }).xyz;
  const Float4 sphere = load_rows([&](std::size_t lane) { return &type(lane)->bounds.center; });
  const Float3 half_size =
      load_rows([&](std::size_t lane) { return &type(lane)->bounds.half_size; }).xyz;
  is_near = length(position - splat(source.viewer)) * splat(0.999f) <
            load_rows([&](std::size_t lane) { return &type(lane)->end; }).xyz.x;

  const Float3 twice = turn.xyz + turn.xyz;
  const Float3 by_x = twice * turn.xyz.x;
  const Float3 by_y = twice * turn.xyz.y;
  const Float3 by_w = twice * turn.w;
  const Float zz = twice.z * turn.xyz.z;
  const Float one = splat(1.0f);
  return {
      nested(setup.plant_draws[block],
             Float3{one - by_y.y - zz, by_x.y + by_w.z, by_x.z - by_w.y} * scale.x,
             Float3{by_x.y - by_w.z, one - by_x.x - zz, by_y.z + by_w.x} * scale.y,
             Float3{by_x.z + by_w.y, by_y.z - by_w.x, one - by_x.x - by_y.y} * scale.z, position),
      sphere.xyz, half_size, sphere.w};
}

}  // namespace

void cull_children(const Setup& setup, std::uint32_t draw, std::uint32_t level, std::uint32_t group,
                   const Rect& clip, CullResults& survivors) {
  const Draw& source = setup.draws[draw];
  const InstanceBlock& block = *source.placement->block;
  const LocalBounds& bounds = setup.program_of(draw).geometry->bounds;
  const std::uint32_t end = group * BoundsTree::fan_out + block.tree.child_count(level, group);
  survivors.count = 0;
  for (std::uint32_t first = group * BoundsTree::fan_out; first < end;
       first += std::uint32_t{lanes}) {
    Int indices = indices_from(first, end);
    if (level == 0) indices = gather(block.tree.order().data(), indices);
    PerLane<std::uint32_t> numbers;
    store(indices, numbers.data());
    const Volume volumes =
        level == 0
            ? instance_volumes(source, block.matrices.data(), numbers, bounds)
            : group_volumes(source, block.tree.levels()[level - 1].data(), numbers, bounds.reach());
    keep_visible(setup, setup.program_of(draw).stroke_radius, volumes,
                 hn::FirstN(floats, end - first), indices, clip, survivors);
  }
}

void cull_children(const Setup& setup, std::uint32_t block, const PlantGroup& group,
                   const Rect& clip, CullResults& survivors) {
  survivors.count = 0;
  for (std::uint32_t first = 0; first < group.child_count; first += std::uint32_t{lanes}) {
    const Int indices = indices_from(first, group.child_count);
    PerLane<std::uint32_t> numbers;
    store(indices, numbers.data());
    FloatMask is_near = hn::FirstN(floats, 0);
    const Volume volumes =
        group.holds_plants ? plant_volumes(setup, block, group.plants(), numbers, is_near)
                           : plant_group_volumes(setup, block, group.groups(), numbers, is_near);
    const FloatMask wanted = hn::And(is_near, hn::FirstN(floats, group.child_count - first));
    if (any(wanted)) keep_visible(setup, 0, volumes, wanted, indices, clip, survivors);
  }
}

MeshletCuller::MeshletCuller(const Setup& setup, const Object& object)
    : setup_(setup), object_(object), program_(setup.program_of(object.draw)) {
  if (program_.side == Side::both) return;
  // Which way a triangle faces is the same in any affine space, so the eye goes to the cones.
  const Rows& rows = object.view_from_object;
  const Vec3 target =
      setup.projection.is_orthographic ? Vec3(0, 0, 1) : -Vec3(rows[0].w, rows[1].w, rows[2].w);
  const glm::dmat3 object_from_view =
      glm::inverse(glm::dmat3(DVec3(rows[0]), DVec3(rows[1]), DVec3(rows[2])));
  eye_ = DVec3(target) * object_from_view;
  if (is_finite(eye_)) cone_sign_ = program_.side == Side::front ? 1 : -1;
}

void MeshletCuller::cull(std::uint32_t first, std::uint32_t end, const Rect& clip,
                         CullResults& survivors) const {
  end = std::min(end, first + cull_width);
  survivors.count = 0;
  for (; first < end; first += std::uint32_t{lanes}) {
    const auto meshlet = [&](std::size_t lane) {
      return &program_.geometry->meshlets[std::min<std::size_t>(first + lane, end - 1)];
    };
    const Float4 sphere =
        load_rows([&](std::size_t lane) { return &meshlet(lane)->bounds.center; });
    const Float4 box =
        load_rows([&](std::size_t lane) { return &meshlet(lane)->bounds.half_size; });
    const Volume volumes{splat(object_.view_from_object), sphere.xyz - splat(object_.pivot),
                         box.xyz, sphere.w};

    FloatMask wanted = hn::FirstN(floats, end - first);
    if (cone_sign_ != 0) {
      const Float4 cone = load_rows([&](std::size_t lane) { return &meshlet(lane)->cone_axis; });
      const Float has_place = splat(setup_.projection.is_orthographic ? 0.0f : 1.0f);
      const Float3 point_on_plane = volumes.center * has_place - splat(eye_);
      wanted = hn::AndNot(dot(point_on_plane, cone.xyz) * splat(cone_sign_) >
                              cone.w * length(point_on_plane) + sphere.w * has_place,
                          wanted);
    }
    if (any(wanted)) {
      keep_visible(setup_, program_.stroke_radius, volumes, wanted, indices_from(first, end), clip,
                   survivors);
    }
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
