#pragma once

#include <optional>
#include <variant>

#include "spinney/core/image.hpp"
#include "spinney/core/units.hpp"

namespace spinney {

/// The horizontal field of view follows the picture's shape.
struct Perspective {
  Angle vertical_fov = 35_deg;
};

/// The width follows the picture's shape.
struct Orthographic {
  Length height = 2_m;
};

/// OpenCV's pinhole camera, in pixels. The centre of the top left pixel is (0, 0).
struct Intrinsics {
  double fx = 0;
  double fy = 0;
  double cx = 0;
  double cy = 0;
};

/// It looks down its node's -z, with +y up; the node's scale is ignored.
struct Camera {
  std::variant<Perspective, Orthographic, Intrinsics> lens{};
  /// Planes that are not given follow the scene's bounds.
  std::optional<Length> near_plane{};
  std::optional<Length> far_plane{};
  /// The width over the height of the picture that it is meant for, where a file says.
  std::optional<double> aspect_ratio{};
};

/// The size that shows all that the camera is meant to, with its longer side as given. Without an
/// aspect ratio, it is square.
[[nodiscard]] Size picture_size_for(const Camera& camera, int longer_side = 1024);

}  // namespace spinney
