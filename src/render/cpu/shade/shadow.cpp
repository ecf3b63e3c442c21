// Looks surfaces up in shadow maps, through a tent filter of 4 × 4 texels. Each texel is compared
// with the surface's own plane where it passes that texel, so a slope does not shadow itself:
// Isidoro, "Shadow Mapping: GPU-based Tips and Techniques", 2006. Nothing that decides a comparison
// is fused, so every instruction set finds the same shadows.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/shadow.cpp"
#include <hwy/foreach_target.h>

#include <bit>
#include <limits>
#include "render/cpu/shade/shade-inl.hpp"
#include "render/cpu/shade/shadow_tiles.hpp"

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
  Float slack;  ///< In texels: how far smoothing may have moved it out of the map.
};

/// Where light grazes a coarse curved mesh, its facets would shadow each other in steps. So the
/// point is taken from the curved surface there. This is the way to it.
HWY_INLINE Float3 smoothing_of(const DrawLight& light, const Packet& packet) {
  const Float3 to_light = light.type == LightType::directional
                              ? splat(light.axis)
                              : normalize_exactly(splat(light.position) - packet.contact);
  const Float cosine =
      dot(packet.bulge, to_light) / hn::Sqrt(dot(packet.bulge, packet.bulge) + splat(1e-37f));
  return packet.bulge * saturate(splat(2.0f) - cosine * splat(3.0f));
}

HWY_INLINE Receiver receiver_in(const ShadowLookup& map, float bias, const Packet& packet,
                                const Float3& smoothing) {
  const Float3 contact = packet.contact + smoothing;
  Float3 point = transform_point(splat(map.map_from_view), contact);
  Float3 normal = transform_vector(splat(map.map_from_view), packet.face_normal);
  const Float signed_facing = map.is_orthographic ? normal.z : dot(normal, point) / point.z;
  // A leaf's normals may catch the light while its face is turned away. It is then looked up as its
  // other side would be.
  normal = normal * hn::CopySign(splat(1.0f), signed_facing);
  const Float facing = hn::Abs(signed_facing);
  const Float texel = splat(map.texel) * (map.is_orthographic ? splat(1.0f) : hn::Neg(point.z));

  const Float rounding = (sum(abs(point)) + sum(abs(contact))) * splat(shadow_rounding);
  const Float lift = texel * splat(shadow_bias_unit * bias) + rounding;
  const Float grazing = saturate(splat(1.0f) - facing * splat(1 / min_shadow_facing));
  point = point + normal * (lift + grazing * texel * splat(grazing_shadow_lift));

  const Float inverse_w = map.is_orthographic ? splat(1.0f) : splat(-1.0f) / point.z;
  const Float depth = map.is_orthographic ? point.z : inverse_w;
  const Float depth_per_metre = inverse_w * inverse_w;
  const Float per_texel = texel * depth_per_metre / clamp(facing, min_shadow_facing, 2);
  const Float texels_per_metre = inverse_w * splat(1 / map.texel);
  return {point.x * texels_per_metre + splat(map.principal.x - 0.5f),
          splat(map.principal.y - 0.5f) - point.y * texels_per_metre,
          depth + lift * depth_per_metre,
          hn::Neg(normal.x) * per_texel,
          normal.y * per_texel,
          sum(abs(smoothing)) * texels_per_metre};
}

/// Four texels along one axis: their weights, and how far the surface rises toward each.
struct Taps {
  std::array<Float, 4> weights;
  std::array<Float, 4> rises;
};

HWY_INLINE Taps taps_at(Float place, Float slope) {
  const Float share = place - hn::Floor(place);
  Taps taps;
  taps.weights = {splat(1.0f) - share, splat(2.0f) - share, splat(1.0f) + share, share};
  for (std::size_t i = 0; i < 4; ++i) {
    taps.rises[i] = hn::Max(slope * (splat(static_cast<float>(i) - 1) - share), splat(0.0f));
  }
  return taps;
}

HWY_NOINLINE void draw_cell(Tile& tile, ShadowTiles& map, std::uint32_t cell) {
  tile.end_stage(shade_stage);
  map.draw_cell(
      cell, [&](std::size_t index) { draw_tile(map.pass, index, Tile::made(tile.shadow_tile)); });
  tile.clock.lap();
}

/// Gives the other lanes the value of one that is chosen.
HWY_INLINE Int only_chosen(Int value, IntMask chosen) {
  const Int lane = splat(std::countr_zero(bits_of(chosen)));
  return hn::IfThenElse(chosen, value, hn::TableLookupLanes(value, hn::IndicesFromVec(ints, lane)));
}

/// The 4 × 4 texels that each lane reads.
struct Window {
  PerLane<std::uint32_t> starts;
  PerLane<std::uint32_t> cells;
  FloatMask is_inside;  ///< Nothing is cast outside a map.
};

/// It brings a receiver that smoothing took out of the map back to its edge.
HWY_INLINE void find_window(const ShadowLookup& map, Receiver& receiver, FloatMask wanted,
                            Window& window) {
  const Float x_inside = clamp(receiver.x, 1, static_cast<float>(map.size.width - 3));
  const Float y_inside = clamp(receiver.y, 1, static_cast<float>(map.size.height - 3));
  window.is_inside = hn::And(wanted, hn::And(hn::Abs(x_inside - receiver.x) <= receiver.slack,
                                             hn::Abs(y_inside - receiver.y) <= receiver.slack));
  receiver.x = x_inside;
  receiver.y = y_inside;
  if (!any(window.is_inside)) return;
  const Int x = only_chosen(to_int(hn::Floor(receiver.x)) - splat(1), for_ints(window.is_inside));
  const Int y = only_chosen(to_int(hn::Floor(receiver.y)) - splat(1), for_ints(window.is_inside));
  const auto cell_along = [](Int first) HWY_ATTR {
    return hn::ShiftRight<tile_bits>(first) + hn::ShiftRight<tile_bits>(first + splat(3));
  };
  store(y * splat(map.size.width) + x, window.starts.data());
  store(cell_along(y) * splat(map.tiles->cell_columns()) + cell_along(x), window.cells.data());
}

/// The share of the filter that casters cover. Some lane must be inside the map.
HWY_INLINE Float blocked_share(Tile& tile, const ShadowLookup& map, const Receiver& receiver,
                               const Window& window) {
  for (const std::uint32_t cell : window.cells) {
    if (HWY_UNLIKELY(!map.tiles->is_drawn(cell))) draw_cell(tile, *map.tiles, cell);
  }
  const Taps across = taps_at(receiver.x, receiver.depth_per_x);
  const Taps down = taps_at(receiver.y, receiver.depth_per_y);
  Float blocked = splat(0.0f);
  const float* depths = map.tiles->depths();
  for (std::size_t row = 0; row < 4; ++row, depths += map.size.width) {
    const Float4 casters =
        load_rows([&](std::size_t lane) { return depths + window.starts[lane]; });
    const Float depth = receiver.depth + down.rises[row];
    const Float in_row =
        hn::IfThenElseZero(casters.xyz.x > depth + across.rises[0], across.weights[0]) +
        hn::IfThenElseZero(casters.xyz.y > depth + across.rises[1], across.weights[1]) +
        hn::IfThenElseZero(casters.xyz.z > depth + across.rises[2], across.weights[2]) +
        hn::IfThenElseZero(casters.w > depth + across.rises[3], across.weights[3]);
    blocked = blocked + in_row * down.weights[row];
  }
  return hn::IfThenElseZero(window.is_inside, blocked * splat(1.0f / 16));
}

/// How far the cascade that ends at `end` has given way to the next.
HWY_INLINE Float blend_past(float end, Float distance) {
  if (end == 0) return splat(1.0f);
  constexpr auto start = static_cast<float>(cascade_blend_start);
  return saturate((distance * splat(1 / end) - splat(start)) * splat(1 / (1 - start)));
}

/// Takes from `unshadowed` what one map blocks. Each lane counts by its weight.
HWY_INLINE void look_up(Tile& tile, const ViewLight& light, const ShadowLookup& map,
                        std::span<const Float> weights, Run run) {
  Float max_weight = weights[0];
  for (std::size_t i = 1; i < run.size(); ++i) max_weight = hn::Max(max_weight, weights[i]);
  if (!any(max_weight > splat(0.0f))) return;

  std::array<Float3, max_packets> smoothings;
  std::array<Receiver, max_packets> receivers;
  std::array<Window, max_packets> windows;
  for (std::size_t i = 0; i < run.size(); ++i) smoothings[i] = smoothing_of(light.light, run[i]);
  for (std::size_t i = 0; i < run.size(); ++i) {
    receivers[i] = receiver_in(map, light.light.shadow_bias, run[i], smoothings[i]);
  }
  for (std::size_t i = 0; i < run.size(); ++i) {
    find_window(map, receivers[i], weights[i] > splat(0.0f), windows[i]);
  }
  for (std::size_t i = 0; i < run.size(); ++i) {
    if (!any(windows[i].is_inside)) continue;
    const Float blocked = weights[i] * blocked_share(tile, map, receivers[i], windows[i]);
    run[i].unshadowed = light.light.type == LightType::directional
                            ? run[i].unshadowed - blocked
                            : hn::Min(run[i].unshadowed, splat(1.0f) - blocked);
  }
}

void look_up_cascades(Tile& tile, const ViewLight& light, Run run) {
  std::array<Float, max_packets> distances;
  Float least = splat(std::numeric_limits<float>::infinity());
  Float most = hn::Neg(least);
  for (std::size_t i = 0; i < run.size(); ++i) {
    const Float3& contact = run[i].contact;
    distances[i] = tile.setup->projection.is_orthographic ? hn::Neg(contact.z) : length(contact);
    least = hn::IfThenElse(distances[i] < least, distances[i], least);
    most = hn::IfThenElse(distances[i] > most, distances[i], most);
  }
  const float nearest = hn::GetLane(hn::MinOfLanes(floats, least));
  const float farthest = hn::GetLane(hn::MaxOfLanes(floats, most));
  constexpr auto before_blend = static_cast<float>(0.99 * cascade_blend_start);
  for (const ShadowLookup& map : light.shadow_maps) {
    if (nearest > 1.01f * map.to || (map.from > 0 && farthest < before_blend * map.from)) continue;
    std::array<Float, max_packets> weights;
    for (std::size_t i = 0; i < run.size(); ++i) {
      weights[i] = blend_past(map.from, distances[i]) - blend_past(map.to, distances[i]);
    }
    look_up(tile, light, map, weights, run);
  }
}

void look_up_cube(Tile& tile, const ViewLight& light, Run run) {
  for (const ShadowLookup& map : light.shadow_maps) {
    std::array<Float, max_packets> weights;
    for (std::size_t i = 0; i < run.size(); ++i) {
      const Float3 point = transform_point(splat(map.map_from_view), run[i].contact);

      const FloatMask is_in_face =
          hn::Max(hn::Abs(point.x), hn::Abs(point.y)) < point.z * splat(-cube_face_overlap);
      weights[i] = hn::IfThenElseZero(is_in_face, splat(1.0f));
    }
    look_up(tile, light, map, weights, run);
  }
}

}  // namespace

void find_shadows(Tile& tile, const ViewLight& light, Run run) {
  if (tile.setup->pass->traced_light != nullptr) return find_traced_shadows(tile, light, run);
  for (Packet& packet : run) packet.unshadowed = splat(1.0f);
  (light.light.type == LightType::directional ? look_up_cascades : look_up_cube)(tile, light, run);
  for (Packet& packet : run) packet.unshadowed = saturate(packet.unshadowed);
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
