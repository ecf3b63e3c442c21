#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "spinney/core/math.hpp"

namespace spinney {

namespace detail {
struct CookedGeometry;
}

/// The value is the number of indices that make one primitive. Lines and points are never lit.
enum class Topology : std::uint8_t { points = 1, lines = 2, triangles = 3 };

/// A run of indices that belongs to one material of a mesh's list, as in three.js. It starts at a
/// primitive, holds whole ones only, and stops at the end of the indices. Groups may overlap.
struct GeometryGroup {
  std::uint32_t start = 0;
  std::uint32_t count = 0;
  std::uint32_t material = 0;

  bool operator==(const GeometryGroup&) const = default;
};

/// The run of indices that is drawn and picked, under the rules of a group. It cuts groups short.
struct DrawRange {
  std::uint32_t start = 0;
  std::uint32_t count = 0;

  bool operator==(const DrawRange&) const = default;
};

/// What is added to each vertex, times a weight. Any of the arrays may be left empty.
struct MorphTarget {
  std::string name{};
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};
  std::vector<Vec3> tangents{};

  bool operator==(const MorphTarget&) const = default;
};

/// Four of the joints that move a vertex, as indices into a `Skeletal`'s. A vertex's weights are
/// made to sum to 1; a joint with no weight is ignored.
struct Influences {
  std::array<std::uint16_t, 4> joints{};
  std::array<float, 4> weights{};

  bool operator==(const Influences&) const = default;
};

/// A geometry in the making. Each vertex array but `positions` may be left empty.
struct GeometryData {
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};   ///< Where these are absent or zero, see `flat_shading`.
  std::vector<Vec4> tangents{};  ///< w is 1 or -1: the bitangent is w × cross(normal, tangent).
  std::vector<Vec2> uvs{};       ///< (0, 0) is a picture's top left corner.
  std::vector<Vec2> second_uvs{};
  std::vector<Vec4> colors{};  ///< Linear RGBA, which multiplies the material's.
  /// Three to a triangle, counter-clockwise from the front. If empty, the vertices in order.
  std::vector<std::uint32_t> indices{};
  std::vector<GeometryGroup> groups{};
  Topology topology = Topology::triangles;
  std::optional<DrawRange> draw_range{};  ///< Without one, everything.
  std::vector<MorphTarget> morph_targets{};
  std::vector<Influences> influences{};
  std::vector<Influences> more_influences{};  ///< For a fifth to an eighth joint.
  /// Vertices without normals get smooth ones made. With this they keep normals of zero, for which
  /// each triangle is shaded with its own, in every pose.
  bool flat_shading = false;

  bool operator==(const GeometryData&) const = default;
};

/// Triangles, lines or points, checked and ready to draw. Immutable; copies share their memory.
class Geometry {
 public:
  /// Throws for arrays of unequal length, an index out of range or a position that is not finite.
  explicit Geometry(GeometryData data);

  /// The views live as long as any copy of this geometry.
  [[nodiscard]] std::span<const Vec3> positions() const;
  [[nodiscard]] std::span<const Vec3> normals() const;
  [[nodiscard]] std::span<const Vec4> tangents() const;
  [[nodiscard]] std::span<const Vec2> uvs() const;
  [[nodiscard]] std::span<const Vec2> second_uvs() const;
  [[nodiscard]] std::span<const Vec4> colors() const;
  [[nodiscard]] std::span<const std::uint32_t> indices() const;
  [[nodiscard]] std::span<const GeometryGroup> groups() const;

  [[nodiscard]] Topology topology() const;
  /// Whether it was given indices. It has them either way.
  [[nodiscard]] bool is_indexed() const;
  /// Empty if it leaves nothing out.
  [[nodiscard]] std::optional<DrawRange> draw_range() const;

  [[nodiscard]] std::size_t morph_target_count() const;
  [[nodiscard]] bool is_skinned() const;

  /// A copy of all that it holds, from which the same geometry can be made, or a changed one.
  [[nodiscard]] GeometryData to_data() const;

  /// 0 for lines and points.
  [[nodiscard]] std::size_t triangle_count() const {
    return topology() == Topology::triangles ? indices().size() / 3 : 0;
  }

  /// Around the vertices that the indices use, before any morphing or skinning.
  [[nodiscard]] Box bounds() const;

 private:
  friend struct detail::CookedGeometry;
  Geometry(std::in_place_t, std::shared_ptr<const detail::CookedGeometry> cooked)
      : cooked_(std::move(cooked)) {}

  std::shared_ptr<const detail::CookedGeometry> cooked_;
};

/// One group as a geometry of its own, with only the vertices that it uses and no groups. Throws if
/// there is no such group.
[[nodiscard]] Geometry extract_group(const Geometry& geometry, std::size_t group);

}  // namespace spinney
