#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "spinney/core/math.hpp"

namespace spinney {

struct CookedGeometry;

/// A run of indices that belongs to one material, as in three.js.
struct GeometryGroup {
  std::uint32_t start = 0;
  std::uint32_t count = 0;
  std::uint32_t material = 0;

  bool operator==(const GeometryGroup&) const = default;
};

/// Triangles in the making. Each vertex array but `positions` may be left empty.
struct GeometryData {
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};   ///< Smooth ones are made where these are absent or zero.
  std::vector<Vec4> tangents{};  ///< w is 1 or -1: the bitangent is w × cross(normal, tangent).
  std::vector<Vec2> uvs{};       ///< (0, 0) is a picture's top left corner.
  std::vector<Vec2> second_uvs{};
  std::vector<Vec4> colors{};  ///< Linear RGBA, which multiplies the material's.
  /// Three to a triangle, counter-clockwise from the front. If empty, the vertices in order.
  std::vector<std::uint32_t> indices{};
  std::vector<GeometryGroup> groups{};
};

/// Triangles, checked and ready to draw. Immutable; copies share their memory.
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

  [[nodiscard]] std::size_t triangle_count() const { return indices().size() / 3; }

  /// Around the vertices that triangles use.
  [[nodiscard]] Box bounds() const;

 private:
  friend struct CookedGeometry;
  std::shared_ptr<const CookedGeometry> cooked_;
};

}  // namespace spinney
