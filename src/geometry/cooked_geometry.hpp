#pragma once

#include <algorithm>
#include <array>

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "core/refresh.hpp"
#include "geometry/bounds_tree.hpp"
#include "spinney/geometry/geometry.hpp"

namespace spinney {

/// A box and a sphere with one centre. What they bound lies inside both.
struct LocalBounds {
  Vec3 center{0};
  float radius = 0;
  Vec3 half_size{0};
  float padding = 0;

  /// The farthest that anything inside can be from the origin.
  [[nodiscard]] float reach() const { return glm::length(center) + radius; }

  /// The sphere goes through the box's corners.
  [[nodiscard]] static LocalBounds around(const Box& box);
};

/// A patch of neighbouring triangles: the unit that is culled and transformed.
struct Meshlet {
  static constexpr std::uint32_t max_vertices = 64;
  static constexpr std::uint32_t max_triangles = 128;

  LocalBounds bounds;
  /// Every triangle faces away from an eye for which
  /// dot(center - eye, cone_axis) > cone_cutoff × |center - eye| + radius.
  Vec3 cone_axis{0};
  float cone_cutoff = 1;
  std::uint32_t first_vertex = 0;
  std::uint32_t vertex_count = 0;
  std::uint32_t first_triangle = 0;
  std::uint32_t triangle_count = 0;
};
static_assert(sizeof(Meshlet) == 64, "one cache line, in rows of four floats");

/// Which of an index array's entries is a corner of a primitive. From here on, a line is a triangle
/// that repeats its second corner, and a point one that repeats its first.
[[nodiscard]] constexpr std::size_t corner_place(Topology topology, std::size_t primitive,
                                                 std::size_t corner) {
  const auto corners = static_cast<std::size_t>(topology);
  return corners * primitive + std::min(corner, corners - 1);
}

struct PrimitiveRange {
  std::size_t first = 0;
  std::size_t end = 0;

  [[nodiscard]] constexpr PrimitiveRange within(PrimitiveRange other) const {
    const std::size_t start = std::max(first, other.first);
    return {start, std::max(start, std::min(end, other.end))};
  }
  bool operator==(const PrimitiveRange&) const = default;
};

[[nodiscard]] constexpr PrimitiveRange primitives_of(const GeometryGroup& group, Topology topology,
                                                     std::size_t index_count) {
  const auto corners = static_cast<std::size_t>(topology);
  return {std::min<std::size_t>(group.start, index_count) / corners,
          std::min(std::size_t{group.start} + group.count, index_count) / corners};
}

[[nodiscard]] inline PrimitiveRange drawn_primitives_of(const GeometryData& data) {
  const DrawRange range = data.draw_range.value_or(DrawRange{0, UINT32_MAX});
  return primitives_of({range.start, range.count}, data.topology, data.indices.size());
}

/// Three of the meshlet's own vertices, and a byte of padding.
using MeshletTriangle = std::array<std::uint8_t, 4>;

struct MeshletRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  auto operator<=>(const MeshletRange&) const = default;
};

struct CookedMorphTarget {
  std::string_view name;
  std::span<const Vec3> positions;
  std::span<const Vec3> normals;
  std::span<const Vec3> tangents;
  Vec3 largest_move{0};  ///< Of any position, along each axis.
};

/// The part of a geometry that is only views and numbers.
struct GeometryArrays {
  /// Kernels load four floats at any vertex, and whole vectors at the end of any meshlet. So this
  /// many zeros follow each array of vertices, `meshlet_vertices` and `meshlet_triangles`.
  static constexpr std::size_t readable_after_end = 16;

  std::span<const Vec3> positions;
  std::span<const Vec3> normals;
  std::span<const Vec4> tangents;
  std::array<std::span<const Vec2>, 2> uvs;
  std::span<const Vec4> colors;
  std::span<const std::uint32_t> indices;
  std::span<const GeometryGroup> groups;
  std::span<const CookedMorphTarget> morph_targets;
  std::array<std::span<const Influences>, 2> influences;
  /// For each joint up to the last that has any weight, around the vertices that it moves.
  std::span<const Box> joint_boxes;
  Topology topology = Topology::triangles;
  bool is_indexed = false;
  /// It can be deformed and was given no normals, so each pose has its own made.
  bool makes_normals = false;
  bool has_zero_normals = false;  ///< Where one is used, its triangle is shaded flat.
  PrimitiveRange drawn_primitives;

  /// In the order of the runs between the ends of groups and of the draw range, which no meshlet
  /// crosses.
  std::span<const Meshlet> meshlets;
  std::span<const std::uint32_t> meshlet_vertices;
  std::span<const MeshletTriangle> meshlet_triangles;
  /// For each meshlet triangle, its number in `indices`: the author's order.
  std::span<const std::uint32_t> source_triangles;

  Box box;
  LocalBounds bounds;
  /// Differs between any two cooked assets, so that a renderer can keep copies by it.
  std::uint64_t version = 0;
  /// If it is posed, that of the geometry which has all of its arrays but positions, normals and
  /// tangents.
  std::optional<std::uint64_t> rest_version;

  [[nodiscard]] bool is_skinned() const { return !joint_boxes.empty(); }
  /// Whether any corner has a normal of zero, which stands for its triangle's own.
  [[nodiscard]] bool has_flat_faces() const;

  [[nodiscard]] std::uint32_t vertex_at(std::size_t primitive, std::size_t corner) const {
    return indices[corner_place(topology, primitive, corner)];
  }

  [[nodiscard]] std::span<const std::uint32_t> indices_of(PrimitiveRange range) const {
    const auto corners = static_cast<std::size_t>(topology);
    return indices.subspan(corners * range.first, corners * (range.end - range.first));
  }

  /// Those of the group that are drawn.
  [[nodiscard]] PrimitiveRange primitives_in(const GeometryGroup& group) const {
    return primitives_of(group, topology, indices.size()).within(drawn_primitives);
  }
  [[nodiscard]] MeshletRange meshlets_of(PrimitiveRange primitives) const;
};

using detail::CookedGeometry;

/// What a `Geometry` holds. All arrays are views into memory that `owner` keeps alive.
struct detail::CookedGeometry : GeometryArrays {
  std::shared_ptr<const void> owner;

  /// For rays. It is built on first use, since most geometries are only drawn. Any number of
  /// threads may call it.
  [[nodiscard]] const BoundsTree& meshlet_tree() const;

  [[nodiscard]] static const CookedGeometry& of(const Geometry& geometry) {
    return *geometry.cooked_;
  }
  [[nodiscard]] static Geometry seal(std::shared_ptr<const CookedGeometry> cooked);

 private:
  mutable BoundsTree tree_;
  mutable Refresh tree_refresh_;
};

}  // namespace spinney
