#pragma once

#include <vector>

#include "spinney/core/units.hpp"
#include "spinney/geometry/geometry.hpp"

// The shapes that Scene JSON can name, beyond the library's own. They lie as three.js's do. The
// caller bounds the numbers of cells, which are at least 1.

namespace spinney {

/// In the xy plane, facing +z.
struct RingShape {
  double inner_radius;
  double outer_radius;
  glm::ivec2 cells;  ///< Round it, and outward.
  Angle start;
  Angle sweep;
};

/// An outline in x and y, turned round the y axis from +z.
struct LatheShape {
  std::vector<glm::dvec2> outline;
  int segments;
  Angle start;
  Angle sweep;
};

/// A tube that winds `p` times round the z axis, and `q` times round a torus's own tube.
struct KnotShape {
  double radius;
  double tube;
  glm::ivec2 cells;  ///< Along it, and round it.
  double p;
  double q;
};

[[nodiscard]] GeometryData make_ring(const RingShape& ring);
[[nodiscard]] GeometryData make_lathe(const LatheShape& lathe);
[[nodiscard]] GeometryData make_knot(const KnotShape& knot);

/// Of 4, 8, 12 or 20 faces. With each edge cut into more than one piece, it is a smooth sphere.
[[nodiscard]] GeometryData make_regular_solid(int faces, double radius, int cuts);

}  // namespace spinney
