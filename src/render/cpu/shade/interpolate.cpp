// Finds each fragment's place on its triangle by meeting the pixel's ray with the triangle's plane
// in view space. That needs no set-up, is the same for clipped triangles, and gives exact
// derivatives: Burns and Hunt, "The Visibility Buffer", 2013.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/interpolate.cpp"
#include <hwy/foreach_target.h>

#include "core/srgb.hpp"
#include "render/cpu/shade/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// Where each lane's data is.
struct Sources {
  PerLane<std::uint32_t> objects;
  std::array<PerLane<std::uint32_t>, 3> vertices;
  bool has_one_object;

  HWY_INLINE Sources(const Tile& tile, const std::uint32_t* ids) {
    // Through the meshlet, which rasterizing has just brought into the cache.
    const Slot* slots = tile.slots.data();
    const std::uint32_t first_object = slots[ids[0] >> slot_shift].object;
    std::uint32_t differences = 0;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const Slot& slot = slots[ids[lane] >> slot_shift];
      const MeshletTriangle& corners = slot.triangles[ids[lane] & triangle_mask];
      objects[lane] = slot.object;
      differences |= slot.object ^ first_object;
      for (std::size_t corner = 0; corner < 3; ++corner) {
        vertices[corner][lane] = slot.vertices[corners[corner]];
      }
    }
    has_one_object = differences == 0;
  }

  template <class Element>
  [[nodiscard]] HWY_INLINE std::array<Float4, 3> corners(std::span<const Element> array) const {
    const Element* base = array.data();
    return {load_rows([&](std::size_t lane) { return base + vertices[0][lane]; }),
            load_rows([&](std::size_t lane) { return base + vertices[1][lane]; }),
            load_rows([&](std::size_t lane) { return base + vertices[2][lane]; })};
  }
};

/// The cofactors, which turn normals as the inverse transpose does but exist for a flattened object
/// too.
HWY_INLINE Matrix cofactors(Matrix matrix, Float sign) {
  // Only directions matter, and the squares of products of an extreme scale would leave the floats.
  const Float unit = splat(1.0f) / sum(abs(matrix.x.xyz) + abs(matrix.y.xyz) + abs(matrix.z.xyz));
  matrix = {{matrix.x.xyz * unit, sign}, {matrix.y.xyz * unit, sign}, {matrix.z.xyz * unit, sign}};
  const Float3 signed_x = matrix.x.xyz * sign;
  return {{cross(matrix.y.xyz, matrix.z.xyz) * sign, sign},
          {cross(matrix.z.xyz, signed_x), sign},
          {cross(signed_x, matrix.y.xyz), sign}};
}

/// How one of a map's own coordinates changes along the edges.
HWY_INLINE Interpolant<Float> picture_axis(const MapSetup& map, int axis,
                                           const Triangles& triangles) {
  const Interpolant<Float>& u = triangles.u[map.uv_set];
  const Interpolant<Float>& v = triangles.v[map.uv_set];
  const Float by_u = splat(map.transform[0][axis]);
  const Float by_v = splat(map.transform[1][axis]);
  return {splat(0.0f), u.first_edge * by_u + v.first_edge * by_v,
          u.second_edge * by_u + v.second_edge * by_v};
}

/// For a geometry without tangents: each face's own, from the normal map's coordinates.
HWY_INLINE void derive_tangent(const Interpolant<Float3>& local, const MapSetup& map,
                               Triangles& triangles) {
  const Interpolant<Float> u = picture_axis(map, 0, triangles);
  const Interpolant<Float> v = picture_axis(map, 1, triangles);
  const Float sign =
      hn::CopySign(splat(1.0f), u.first_edge * v.second_edge - u.second_edge * v.first_edge);
  const Float3 tangent = normalize(local.change(v.second_edge, hn::Neg(v.first_edge)) * sign);
  triangles.tangent.set(tangent, tangent, tangent);
  triangles.handedness = triangles.handedness * hn::Neg(sign);
}

/// Out of the side that shows, and of any length.
HWY_INLINE Float3 face_normal_of(const Triangles& triangles) {
  const Interpolant<Float3>& position = triangles.position;
  // The squares of products of an extreme size would leave the floats.
  const Float unit =
      splat(1.0f) / (sum(abs(position.first_edge) + abs(position.second_edge)) + splat(1e-37f));
  return cross(position.first_edge * (unit * triangles.normal_matrix.x.w),
               position.second_edge * unit);
}

void load_objects(const Tile& tile, const Attributes& wanted, const Sources& sources,
                  Triangles& triangles) {
  const auto object = [&](std::size_t lane) { return &tile.objects[sources.objects[lane]]; };
  triangles.object = sources.has_one_object ? sources.objects[0] : 0;
  Matrix& matrix = triangles.view_from_object;
  matrix.x = load_rows([&](std::size_t lane) { return &object(lane)->view_from_object[0]; });
  matrix.y = load_rows([&](std::size_t lane) { return &object(lane)->view_from_object[1]; });
  matrix.z = load_rows([&](std::size_t lane) { return &object(lane)->view_from_object[2]; });
  triangles.pivot = load_rows([&](std::size_t lane) { return &object(lane)->pivot; });
  if (wanted.tint) {
    triangles.tint = load_rows([&](std::size_t lane) { return &object(lane)->tint; }).xyz;
  }
}

void load_triangles(const Tile& tile, const CookedGeometry& geometry, const Attributes& wanted,
                    const std::uint32_t* ids, Triangles& triangles) {
  store(load(ids), triangles.ids.data());
  const Sources sources(tile, ids);
  const bool is_new = !sources.has_one_object || sources.objects[0] != triangles.object;
  if (is_new) load_objects(tile, wanted, sources, triangles);
  const Matrix& matrix = triangles.view_from_object;
  const Float4& pivot = triangles.pivot;
  triangles.handedness = pivot.w;

  const std::array<Float4, 3> positions = sources.corners(geometry.positions);
  Interpolant<Float3> local;
  local.set(positions[0].xyz, positions[1].xyz, positions[2].xyz);
  triangles.position = {transform_point(matrix, local.start - pivot.xyz),
                        transform_vector(matrix, local.first_edge),
                        transform_vector(matrix, local.second_edge)};

  for (std::size_t set = 0; set < 2; ++set) {
    if (!wanted.uvs[set]) continue;
    const Float4 zero = splat(Vec4(0));
    const std::array<Float4, 3> uvs = geometry.uvs[set].empty()
                                          ? std::array{zero, zero, zero}
                                          : sources.corners(geometry.uvs[set]);
    triangles.u[set].set(uvs[0].xyz.x, uvs[1].xyz.x, uvs[2].xyz.x);
    triangles.v[set].set(uvs[0].xyz.y, uvs[1].xyz.y, uvs[2].xyz.y);
  }
  if (wanted.color) {
    const std::array<Float4, 3> colors = sources.corners(geometry.colors);
    triangles.color.set(colors[0].xyz, colors[1].xyz, colors[2].xyz);
    triangles.alpha.set(colors[0].w, colors[1].w, colors[2].w);
  }
  if (wanted.ground) triangles.height = {local.start.y, local.first_edge.y, local.second_edge.y};
  if (!wanted.normal || geometry.topology != Topology::triangles) return;
  triangles.side = hn::IfThenElse(for_floats(hn::TestBit(load(ids), splat(back_bit))), splat(-1.0f),
                                  splat(1.0f));
  if (wanted.keeps_normals) triangles.side = splat(1.0f);
  if (is_new || any(pivot.w * triangles.side != triangles.normal_matrix.x.w)) {
    triangles.normal_matrix = cofactors(matrix, pivot.w * triangles.side);
  }

  const std::array<Float4, 3> normals = sources.corners(geometry.normals);
  triangles.normal.set(normals[0].xyz, normals[1].xyz, normals[2].xyz);
  if (wanted.contact) {
    if (!wanted.keeps_normals) triangles.face_normal = face_normal_of(triangles);
    for (std::size_t i = 0; i < 3; ++i) {
      triangles.corner_normals[i] = transform_vector(triangles.normal_matrix, normals[i].xyz);
    }
  }
  if (wanted.tangent_map != nullptr && geometry.tangents.empty()) {
    derive_tangent(local, *wanted.tangent_map, triangles);
  } else if (wanted.tangent_map != nullptr) {
    const std::array<Float4, 3> tangents = sources.corners(geometry.tangents);
    triangles.tangent.set(tangents[0].xyz, tangents[1].xyz, tangents[2].xyz);
    triangles.handedness = triangles.handedness * hn::CopySign(splat(1.0f), tangents[0].w);
  }
}

/// How far along each edge a fragment is, and how that changes from one pixel to the next.
struct Barycentrics {
  Float first;
  Float second;
  Float first_dx;
  Float second_dx;
  Float first_dy;
  Float second_dy;
};

/// `pixel_size` is at a depth of 1.
HWY_INLINE Barycentrics meet(const Projection& projection, const Vec2& pixel_size,
                             Topology topology, const Interpolant<Float3>& position,
                             const ViewPlanePoint& point_on_plane) {
  // Each point's x and y less the ray's at the same depth. Both are 0 at the fragment.
  const Float lean_x = projection.is_orthographic ? splat(0.0f) : point_on_plane.x;
  const Float lean_y = projection.is_orthographic ? splat(0.0f) : point_on_plane.y;
  const Float start_x = position.start.x + (projection.is_orthographic ? hn::Neg(point_on_plane.x)
                                                                       : lean_x * position.start.z);
  const Float start_y = position.start.y + (projection.is_orthographic ? hn::Neg(point_on_plane.y)
                                                                       : lean_y * position.start.z);
  const Float first_x = position.first_edge.x + lean_x * position.first_edge.z;
  const Float first_y = position.first_edge.y + lean_y * position.first_edge.z;
  if (topology != Topology::triangles) {
    // The point of the line that is nearest to the ray. For a point, that is 0 over 0, which gives
    // 0.
    const Float zero = splat(0.0f);
    const Float along =
        hn::Neg(start_x * first_x + start_y * first_y) / (first_x * first_x + first_y * first_y);
    return {saturate(along), zero, zero, zero, zero, zero};
  }
  const Float second_x = position.second_edge.x + lean_x * position.second_edge.z;
  const Float second_y = position.second_edge.y + lean_y * position.second_edge.z;
  const Float inverse = splat(1.0f) / (first_x * second_y - second_x * first_y);

  // A partly covered pixel's centre can lie outside the triangle, and without bound if that is seen
  // edge on.
  constexpr float farthest = 16;
  const Float first =
      clamp((second_x * start_y - start_x * second_y) * inverse, -farthest, farthest);
  const Float second =
      clamp((start_x * first_y - first_x * start_y) * inverse, -farthest, farthest);
  const Float w = projection.is_orthographic ? splat(1.0f) : hn::Neg(position.at(first, second).z);
  const Float per_x = w * inverse * splat(pixel_size.x);
  const Float per_y = w * inverse * splat(pixel_size.y);
  return {
      first,          second, second_y * per_x, hn::Neg(first_y) * per_x, hn::Neg(second_x) * per_y,
      first_x * per_y};
}

/// For colour only.
HWY_INLINE Float3 fused_at(const Interpolant<Float3>& value, const Barycentrics& place) {
  return mul_add(value.first_edge, all_three(place.first),
                 mul_add(value.second_edge, all_three(place.second), value.start));
}

/// Which way a fragment's tangent and bitangent are turned.
struct FrameSigns {
  Float side;
  Float handedness;
};

/// Leaves the normal and the tangent of any length, for `finish_frames`.
HWY_INLINE void start_frame(const Triangles& triangles, const Barycentrics& place,
                            bool wants_tangent, Packet& packet, FrameSigns& signs) {
  packet.normal =
      transform_vector(triangles.normal_matrix, triangles.normal.at(place.first, place.second));
  const FloatMask has_none = dot(packet.normal, packet.normal) < splat(1e-36f);
  if (HWY_UNLIKELY(any(has_none))) {
    packet.normal = select(has_none, face_normal_of(triangles), packet.normal);
  }
  if (!wants_tangent) return;
  const Matrix& matrix = triangles.view_from_object;
  const Float3 tangent = fused_at(triangles.tangent, place);
  packet.tangent = {fused_dot(matrix.x.xyz, tangent), fused_dot(matrix.y.xyz, tangent),
                    fused_dot(matrix.z.xyz, tangent)};
  signs = {triangles.side, triangles.handedness};
}

HWY_INLINE void finish_frames(const Attributes& wanted, std::span<const FrameSigns> signs,
                              Run run) {
  if (wanted.contact) {
    // A leaf is shadowed as the crown's surface would be, whichever side the light is on.
    for (Packet& packet : run) {
      packet.face_normal =
          normalize_exactly(wanted.keeps_normals ? packet.normal : packet.face_normal);
    }
  }
  for (Packet& packet : run) packet.normal = normalize(packet.normal);
  if (wanted.tangent_map == nullptr) return;
  for (Packet& packet : run) {
    packet.tangent = normalize(mul_add(packet.normal,
                                       all_three(hn::Neg(fused_dot(packet.normal, packet.tangent))),
                                       packet.tangent));
  }
  for (std::size_t i = 0; i < run.size(); ++i) {
    run[i].bitangent = cross(run[i].normal, run[i].tangent) * signs[i].handedness;
    run[i].tangent = run[i].tangent * signs[i].side;
  }
}

/// The way up from a point to a corner's tangent plane, if it is under that.
HWY_INLINE Float3 way_to_plane(const Float3& to_corner, const Float3& normal, Float weight) {
  return normal * (hn::Max(dot(to_corner, normal), splat(0.0f)) * weight /
                   (dot(normal, normal) + splat(1e-37f)));
}

/// Moves a place that is outside its triangle to the nearest point of the edge that it is furthest
/// beyond. To clamp each weight would slide it the whole length of a sliver, such as a grass blade.
HWY_INLINE void hold_inside(const Interpolant<Float3>& position, Float& first, Float& second) {
  const Float zero = splat(0.0f);
  const Float one = splat(1.0f);
  const Float least = hn::Min(hn::Min(first, second), one - first - second);
  const FloatMask is_outside = least < zero;
  if (!any(is_outside)) return;
  const FloatMask by_first = second == least;
  const FloatMask by_second = first == least;
  const FloatMask by_start = hn::Or(by_first, by_second);
  const Float3 edge = select(by_start, select(by_first, position.first_edge, position.second_edge),
                             position.second_edge - position.first_edge);
  const Float3 way = position.change(hn::IfThenElse(by_start, first, first - one), second);
  const Float along = saturate(dot(way, edge) / dot(edge, edge));
  const Float held = hn::IfThenElse(by_first, along, hn::IfThenZeroElse(by_start, one - along));
  first = hn::IfThenElse(is_outside, held, first);
  second = hn::IfThenElse(is_outside, hn::IfThenZeroElse(by_first, along), second);
}

// The bulge is from Hanika, "Hacking the Shadow Terminator", 2021.
HWY_INLINE void set_contact(const Triangles& triangles, const Barycentrics& place, Packet& packet) {
  // The centre of a partly covered pixel could lie inside a neighbour, and so in its shadow.
  const Interpolant<Float3>& position = triangles.position;
  Float first = place.first;
  Float second = place.second;
  hold_inside(position, first, second);
  const Float3 way = position.change(first, second);
  packet.contact = position.start + way;
  packet.bulge =
      way_to_plane(way * splat(-1.0f), triangles.corner_normals[0], splat(1.0f) - first - second) +
      way_to_plane(position.first_edge - way, triangles.corner_normals[1], first) +
      way_to_plane(position.second_edge - way, triangles.corner_normals[2], second);
}

HWY_INLINE GroundPlace ground_place_of(const Triangles& triangles, const Barycentrics& place) {
  const Interpolant<Float>& height = triangles.height;
  return {height.at(place.first, place.second), height.change(place.first_dx, place.second_dx),
          height.change(place.first_dy, place.second_dy),
          triangles.normal.at(place.first, place.second), triangles.normal_matrix};
}

/// The root mean square of the axes' lengths.
HWY_INLINE Float scale_of(const Matrix& matrix) {
  return hn::Sqrt((dot(matrix.x.xyz, matrix.x.xyz) + dot(matrix.y.xyz, matrix.y.xyz) +
                   dot(matrix.z.xyz, matrix.z.xyz)) *
                  splat(1.0f / 3));
}

}  // namespace

void interpolate(const Tile& tile, const CookedGeometry& geometry, const Attributes& wanted,
                 const Fragments& fragments, Triangles& triangles, Run run) {
  std::array<FrameSigns, max_packets> signs;
  const bool wants_frames = wanted.normal && geometry.topology == Topology::triangles;
  // In the long loop, any store could be to the lens, so its divisions would be done each time.
  const Projection projection = tile.setup->projection;
  const Vec2 pixel_size(subpixels / projection.focal_x, subpixels / projection.focal_y);
  std::array<ViewPlanePoint, max_packets> sights;
  for (std::size_t i = 0; i < run.size(); ++i) {
    sights[i] = view_plane_point(tile, fragments.places + i * lanes);
  }
  std::array<Barycentrics, max_packets> places;
  for (std::size_t i = 0, met = 0; i < run.size(); ++i) {
    if (i == met) {
      const std::uint32_t* ids = fragments.ids + i * lanes;
      if (any(load(ids) != load(triangles.ids.data()))) {
        load_triangles(tile, geometry, wanted, ids, triangles);
      }
      // All packets of these triangles, so that their divisions overlap.
      do {
        places[met] =
            meet(projection, pixel_size, geometry.topology, triangles.position, sights[met]);
        ++met;
      } while (met < run.size() && !any(load(fragments.ids + met * lanes) != load(ids)));
    }

    Packet& packet = run[i];
    const Barycentrics& place = places[i];
    packet.position = triangles.position.at(place.first, place.second);
    for (std::size_t set = 0; set < 2; ++set) {
      if (!wanted.uvs[set]) continue;
      const Interpolant<Float>& u = triangles.u[set];
      const Interpolant<Float>& v = triangles.v[set];
      packet.uvs[set] = {
          u.at(place.first, place.second),           v.at(place.first, place.second),
          u.change(place.first_dx, place.second_dx), v.change(place.first_dx, place.second_dx),
          u.change(place.first_dy, place.second_dy), v.change(place.first_dy, place.second_dy)};
    }
    packet.base_color = splat(Vec3(1));
    packet.alpha = splat(1.0f);
    if (wanted.color) {
      const Float3 color = fused_at(triangles.color, place);
      packet.base_color = {saturate(color.x), saturate(color.y), saturate(color.z)};
      packet.alpha = saturate(triangles.alpha.at(place.first, place.second));
    }
    if (wanted.tint) packet.base_color = packet.base_color * triangles.tint;
    if (wanted.scale) packet.scale = scale_of(triangles.view_from_object);
    if (wanted.ground) packet.ground = ground_place_of(triangles, place);
    if (wanted.contact) set_contact(triangles, place, packet);
    if (wanted.contact && !wanted.keeps_normals) packet.face_normal = triangles.face_normal;
    if (wants_frames) {
      start_frame(triangles, place, wanted.tangent_map != nullptr, packet, signs[i]);
    }
  }
  if (wants_frames) finish_frames(wanted, signs, run);
  if (!wanted.normal) return;
  for (Packet& packet : run) {
    packet.to_eye = tile.setup->projection.is_orthographic
                        ? splat(Vec3(0, 0, 1))
                        : normalize(packet.position * splat(-1.0f));
    if (!wants_frames) packet.normal = packet.to_eye;
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
