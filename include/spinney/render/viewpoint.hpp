#pragma once

#include "spinney/assets/camera.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// A camera that belongs to no scene.
struct Viewpoint {
  Transform pose{};  ///< In world space, as `look_at` gives it. The scale is ignored.
  Camera camera{};
};

/// A camera that frames the whole scene from a direction. (0, 0) looks from +z toward -z, and
/// (90, 0) from +x.
struct Orbit {
  Angle azimuth = 30_deg;
  Angle elevation = 20_deg;
  Angle vertical_fov = 35_deg;
  double fill = 0.9;  ///< The share of the picture's width or height that the scene takes. Above 0.
  /// It looks straight at this point in world space. Without it or a radius, it is slid sideways
  /// until the scene's outline is centred.
  std::optional<DVec3> target{};
  /// From the target, or else from the centre of the scene's bounds. `fill` then does not count.
  std::optional<Length> radius{};
  /// Given a target or a radius, it has the scale that the field of view has at the target.
  bool is_orthographic = false;
};

}  // namespace spinney
