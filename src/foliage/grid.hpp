#pragma once

#include <cmath>
#include <compare>

#include "spinney/foliage/scatter.hpp"

namespace spinney {

/// Terrain quads along a side of a cell.
inline constexpr int cell_side = 32;
/// No vertex is farther from the origin, so that sums of coordinates fit an `int`.
inline constexpr double farthest_vertex = 0x1p30;

/// A square of some grid: a region, a cell, or a meadow's tile.
struct Square {
  int x = 0;
  int z = 0;

  [[nodiscard]] static Square holding(const GroundPoint& place, double side) {
    const glm::dvec2 whole =
        glm::clamp(glm::floor(place / side), -farthest_vertex, farthest_vertex);
    return {static_cast<int>(whole.x), static_cast<int>(whole.y)};
  }

  /// In the grid whose squares are 2^`shift` times as wide.
  [[nodiscard]] Square above(int shift) const { return {x >> shift, z >> shift}; }
  /// Of a cell: its place in its region, which has `region_size` quads a side.
  [[nodiscard]] Square within(int region_size) const {
    const int mask = region_size / cell_side - 1;
    return {x & mask, z & mask};
  }

  [[nodiscard]] Rectangle area(double side) const {
    return {GroundPoint(x, z) * side, GroundPoint(x + 1, z + 1) * side};
  }

  auto operator<=>(const Square&) const = default;
};

[[nodiscard]] inline GroundPoint on_ground(const DVec3& point) { return {point.x, point.z}; }

[[nodiscard]] inline double distance_to(const Rectangle& rectangle, const GroundPoint& place) {
  return glm::distance(place, glm::clamp(place, rectangle.min, rectangle.max));
}

[[nodiscard]] inline Rectangle rectangle_around(const Area& area) {
  const auto* disc = std::get_if<Disc>(&area);
  if (disc == nullptr) return std::get<Rectangle>(area);
  return {disc->center - disc->radius.in_meters(), disc->center + disc->radius.in_meters()};
}

[[nodiscard]] inline Rectangle widened(const Rectangle& rectangle, double margin) {
  return {rectangle.min - margin, rectangle.max + margin};
}

/// Their edges count.
[[nodiscard]] inline bool overlap(const Rectangle& one, const Rectangle& other) {
  return glm::all(glm::lessThanEqual(one.min, other.max)) &&
         glm::all(glm::lessThanEqual(other.min, one.max));
}

[[nodiscard]] inline bool holds(const Area& area, const GroundPoint& place) {
  if (const auto* disc = std::get_if<Disc>(&area)) {
    return glm::distance(place, disc->center) <= disc->radius.in_meters();
  }
  const auto& [min, max] = std::get<Rectangle>(area);
  return place.x >= min.x && place.y >= min.y && place.x < max.x && place.y < max.y;
}

/// Calls `visit` for each square that the rectangle touches.
template <class Visit>
void for_each_square(const Rectangle& rectangle, double side, const Visit& visit) {
  const Square first = Square::holding(rectangle.min, side);
  const Square last = Square::holding(rectangle.max, side);
  for (int z = first.z; z <= last.z; ++z) {
    for (int x = first.x; x <= last.x; ++x) visit(Square{x, z});
  }
}

/// Interleaves the low 16 bits of each, so that neighbours mostly get near numbers.
[[nodiscard]] constexpr std::uint32_t morton_code(int x, int z) {
  const auto spread = [](int value) {
    std::uint32_t bits = static_cast<std::uint32_t>(value) & 0xffff;
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
  };
  return spread(x) | spread(z) << 1;
}

}  // namespace spinney
