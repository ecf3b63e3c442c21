#pragma once

#include "physics/pieces.hpp"

namespace spinney::physics {

/// The points that span a convex hull.
using Hull = std::vector<DVec3>;

inline constexpr std::size_t max_hull_points = 512;

/// Corners of the faces. If their hull has more than `max_points`, these span one just inside it.
[[nodiscard]] Hull hull_of(std::span<const Face> faces, std::size_t max_points);

/// A hull as planes, to measure with. It is quick to make, and lies a little inside the true one.
class RoughHull {
 public:
  explicit RoughHull(std::span<const Face> faces);

  [[nodiscard]] double volume() const { return volume_; }
  /// How far it is from a point to the outside, along a unit vector. 0 if the hull is flat.
  [[nodiscard]] double way_out(const DVec3& point, const DVec3& direction) const;

 private:
  std::vector<glm::dvec4> planes_;  ///< The outward normal, and the distance along it.
  double volume_ = 0;
};

}  // namespace spinney::physics
