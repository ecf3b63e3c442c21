// Looks surfaces up in shadow maps, through a tent filter of 4 × 4 texels. Each texel is compared
// with the surface's own plane where it passes that texel, so a slope does not shadow itself:
// Isidoro, "Shadow Mapping: GPU-based Tips and Techniques", 2006. Nothing that decides a comparison
// is fused, so every instruction set finds the same shadows.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/shadow.cpp"
#include <hwy/foreach_target.h>

#include "cpu/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// A surface as a map sees it. Depth is the map's own, so greater is nearer to the light.
struct Receiver {
  Float x;  ///< In texels, with the first texel's centre at 0.
  Float y;
  Float depth;
  Float depth_per_x;
  Float depth_per_y;
};

HWY_INLINE Receiver receiver_in(const ShadowLookup& map, float bias, Float3 point,
                                const Packet& packet) {
  const Float3 normal = transform_vector(splat(map.map_from_view), packet.face_normal);
  const Float texel = splat(map.texel) * (map.is_orthographic ? splat(1.0f) : hn::Neg(point.z));
  // Both the map and the surface were placed in floats.
  const Float rounding = (sum(abs(point)) + sum(abs(packet.contact))) * splat(2e-6f);
  const Float lift = texel * splat(0.5f * bias) + rounding;
  // Where light grazes a coarse curved mesh, its facets would shadow each other in steps.
  const Float3 bulge = transform_vector(splat(map.map_from_view), packet.bulge);
  const Float3 to_light =
      map.is_orthographic ? splat(Vec3(0, 0, 1)) : normalize(point) * splat(-1.0f);
  const Float grazing = saturate(splat(2.0f) - dot(normalize(bulge), to_light) * splat(3.0f));
  point = point + normal * lift + bulge * grazing;

  const Float inverse_w = map.is_orthographic ? splat(1.0f) : splat(-1.0f) / point.z;
  const Float depth = map.is_orthographic ? point.z : inverse_w;
  const Float depth_per_metre = inverse_w * inverse_w;
  const Float facing = map.is_orthographic ? normal.z : hn::Neg(dot(normal, point)) * inverse_w;
  const Float per_texel = texel * depth_per_metre / clamp(facing, 1e-3f, 2);
  return {point.x * inverse_w * splat(1 / map.texel) + splat(map.principal.x - 0.5f),
          splat(map.principal.y - 0.5f) - point.y * inverse_w * splat(1 / map.texel),
          depth + lift * depth_per_metre, hn::Neg(normal.x) * per_texel, normal.y * per_texel};
}

/// Four texels along one axis: their weights, and how far the surface rises toward each.
struct Taps {
  Int first;
  FloatMask is_inside;
  std::array<Float, 4> weights;
  std::array<Float, 4> rises;
};

HWY_INLINE Taps taps_at(Float place, Float slope, int size) {
  const Float inside = clamp(place, 1, static_cast<float>(size - 3));
  const Float floor = hn::Floor(inside);
  const Float share = inside - floor;
  Taps taps{to_int(floor) - splat(1),
            place == inside,
            {splat(1.0f) - share, splat(2.0f) - share, splat(1.0f) + share, share},
            {}};
  for (std::size_t i = 0; i < 4; ++i) {
    taps.rises[i] = hn::Max(slope * (splat(static_cast<float>(i) - 1) - share), splat(0.0f));
  }
  return taps;
}

/// The share of the filter that casters cover. Nothing is cast outside a map.
HWY_INLINE Float blocked_share(const ShadowLookup& map, const Receiver& receiver) {
  const Taps across = taps_at(receiver.x, receiver.depth_per_x, map.size.width);
  const Taps down = taps_at(receiver.y, receiver.depth_per_y, map.size.height);
  const FloatMask is_inside = hn::And(across.is_inside, down.is_inside);
  Float blocked = splat(0.0f);
  if (!any(is_inside)) return blocked;

  PerLane<std::uint32_t> starts;
  store(down.first * splat(map.size.width) + across.first, starts.data());
  const float* depths = map.depths;
  for (std::size_t row = 0; row < 4; ++row, depths += map.size.width) {
    const Float4 casters = load_rows([&](std::size_t lane) { return depths + starts[lane]; });
    const Float depth = receiver.depth + down.rises[row];
    const Float in_row =
        hn::IfThenElseZero(casters.xyz.x > depth + across.rises[0], across.weights[0]) +
        hn::IfThenElseZero(casters.xyz.y > depth + across.rises[1], across.weights[1]) +
        hn::IfThenElseZero(casters.xyz.z > depth + across.rises[2], across.weights[2]) +
        hn::IfThenElseZero(casters.w > depth + across.rises[3], across.weights[3]);
    blocked = blocked + in_row * down.weights[row];
  }
  return hn::IfThenElseZero(is_inside, blocked * splat(1.0f / 16));
}

/// How far the cascade that ends at `end` has given way to the next.
HWY_INLINE Float blend_past(float end, Float distance) {
  if (end == 0) return splat(1.0f);
  constexpr auto start = static_cast<float>(cascade_blend_start);
  return saturate((distance * splat(1 / end) - splat(start)) * splat(1 / (1 - start)));
}

HWY_INLINE Float blocked_in_cascades(const Lens& lens, const ViewLight& light,
                                     const Packet& packet) {
  const Float distance = lens.is_orthographic ? hn::Neg(packet.contact.z) : length(packet.contact);
  Float blocked = splat(0.0f);
  for (const ShadowLookup& map : light.shadow_maps) {
    const Float weight = blend_past(map.from, distance) - blend_past(map.to, distance);
    if (!any(weight > splat(0.0f))) continue;
    const Float3 point = transform_point(splat(map.map_from_view), packet.contact);
    blocked = blocked +
              weight * blocked_share(map, receiver_in(map, light.light.shadow_bias, point, packet));
  }
  return blocked;
}

HWY_INLINE Float blocked_in_cube(const ViewLight& light, const Packet& packet) {
  Float blocked = splat(0.0f);
  for (const ShadowLookup& map : light.shadow_maps) {
    const Float3 point = transform_point(splat(map.map_from_view), packet.contact);
    // Faces overlap by a hair, so that rounding leaves no seam.
    const FloatMask is_in_face =
        hn::Max(hn::Abs(point.x), hn::Abs(point.y)) < point.z * splat(-1.00001f);
    if (!any(is_in_face)) continue;
    const Float share =
        blocked_share(map, receiver_in(map, light.light.shadow_bias, point, packet));
    blocked = hn::Max(blocked, hn::IfThenElseZero(is_in_face, share));
  }
  return blocked;
}

}  // namespace

void find_shadows(const Lens& lens, const ViewLight& light, Run run) {
  for (Packet& packet : run) {
    const Float blocked = light.light.type == LightType::directional
                              ? blocked_in_cascades(lens, light, packet)
                              : blocked_in_cube(light, packet);
    packet.unshadowed = saturate(splat(1.0f) - blocked);
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
