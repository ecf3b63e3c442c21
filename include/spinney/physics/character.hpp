#pragma once

#include "spinney/core/math.hpp"
#include "spinney/scene/entity.hpp"

// Link spinney::physics for this.

namespace spinney {

/// A component, for `add_component` in a scene that has `Physics`: an upright capsule that stands
/// on its node's origin, goes where it is told, and slides along what it meets. Up is against
/// gravity. It moves its node, but never turns it, and ignores its scale.
///
/// Any member may be changed between frames, and moving the node puts it there. Vectors are in
/// world space, and speeds in metres a second.
struct CharacterController {
  Length radius = 30_cm;
  Length height = 180_cm;      ///< At least twice the radius.
  Angle max_slope = 45_deg;    ///< It cannot walk up steeper ground, and slides down it.
  Length step_height = 30_cm;  ///< Of ledges that it walks up, and down without falling.
  double push_force = 400;     ///< The most that it pushes a dynamic body with, in newtons.

  /// The velocity that it tries to keep, on the ground and in the air. Its upward part is ignored.
  DVec3 walk{0};
  /// The next step zeroes this, and if it is on the ground, leaves it at this speed.
  double jump = 0;

  // Each frame brings these up to date.
  DVec3 velocity{0};  ///< As it really moved.
  bool is_grounded = false;
  DVec3 ground_normal{0};  ///< Zero in the air.
  Entity ground{};         ///< The body or the field that it stands on.
};

}  // namespace spinney
