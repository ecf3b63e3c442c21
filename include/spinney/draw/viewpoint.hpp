#pragma once

#include "spinney/assets/camera.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// A camera that belongs to no scene.
struct Viewpoint {
  Transform pose{};  ///< In world space, as `look_at` gives it. The scale is ignored.
  Camera camera{};
};

}  // namespace spinney
