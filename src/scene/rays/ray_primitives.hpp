#pragma once

#include <array>
#include <optional>

#include "spinney/core/math.hpp"

// Where a ray from the origin, along a unit `direction`, meets one primitive.

namespace spinney {

struct Intersection {
  double distance = 0;
  DVec3 weights{1, 0, 0};     ///< Of the corners.
  bool is_clockwise = false;  ///< As the ray sees the triangle.
};

/// Edges are included, so no ray slips between two triangles.
[[nodiscard]] std::optional<Intersection> intersect_triangle(const DVec3& direction,
                                                             const std::array<DVec3, 3>& corners);

/// Where the ray passes nearest, if that is within `threshold`. For a point, both ends are the
/// same.
[[nodiscard]] std::optional<Intersection> intersect_line(const DVec3& direction, const DVec3& from,
                                                         const DVec3& to, double threshold);

}  // namespace spinney
