#pragma once

#include "spinney/core/units.hpp"
#include "spinney/geometry/geometry.hpp"

// three.js's shapes, with its parameters, defaults, vertex order and groups. A picture lies on them
// as it does there, which makes v here 1 - v there. All are centred on the origin. They throw for a
// negative or non-finite length, or too few segments.

namespace spinney {

/// Six groups: +x, -x, +y, -y, +z, -z.
struct BoxShape {
  Length width = 1_m;
  Length height = 1_m;
  Length depth = 1_m;
  int width_segments = 1;
  int height_segments = 1;
  int depth_segments = 1;
};

/// In the xy plane, facing +z.
struct PlaneShape {
  Length width = 1_m;
  Length height = 1_m;
  int width_segments = 1;
  int height_segments = 1;
};

/// Phi runs round the y axis from -x; theta runs down from the top.
struct SphereShape {
  Length radius = 1_m;
  int width_segments = 32;
  int height_segments = 16;
  Angle phi_start = 0_deg;
  Angle phi_length = 360_deg;
  Angle theta_start = 0_deg;
  Angle theta_length = 180_deg;
};

/// Along y. The groups name materials 0 (side), 1 (top) and 2 (bottom).
struct CylinderShape {
  Length radius_top = 1_m;
  Length radius_bottom = 1_m;
  Length height = 1_m;
  int radial_segments = 32;
  int height_segments = 1;
  bool open_ended = false;
  Angle theta_start = 0_deg;
  Angle theta_length = 360_deg;
};

/// A cylinder whose top is a point.
struct ConeShape {
  Length radius = 1_m;
  Length height = 1_m;
  int radial_segments = 32;
  int height_segments = 1;
  bool open_ended = false;
  Angle theta_start = 0_deg;
  Angle theta_length = 360_deg;
};

/// Round the z axis. `radius` reaches the middle of the tube, and theta runs round the tube.
struct TorusShape {
  Length radius = 1_m;
  Length tube = 0.4_m;
  int radial_segments = 12;
  int tubular_segments = 48;
  Angle arc = 360_deg;
  Angle theta_start = 0_deg;
  Angle theta_length = 360_deg;
};

/// Along y. `height` is that of the straight part.
struct CapsuleShape {
  Length radius = 1_m;
  Length height = 1_m;
  int cap_segments = 4;
  int radial_segments = 8;
  int height_segments = 1;
};

[[nodiscard]] Geometry make_box(const BoxShape& shape = {});
[[nodiscard]] Geometry make_box(Length side);
[[nodiscard]] Geometry make_plane(const PlaneShape& shape = {});
[[nodiscard]] Geometry make_sphere(const SphereShape& shape = {});
[[nodiscard]] Geometry make_sphere(Length radius);
[[nodiscard]] Geometry make_cylinder(const CylinderShape& shape = {});
[[nodiscard]] Geometry make_cone(const ConeShape& shape = {});
[[nodiscard]] Geometry make_torus(const TorusShape& shape = {});
[[nodiscard]] Geometry make_capsule(const CapsuleShape& shape = {});

}  // namespace spinney
