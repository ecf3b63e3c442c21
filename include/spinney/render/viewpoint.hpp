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
};

}  // namespace spinney
