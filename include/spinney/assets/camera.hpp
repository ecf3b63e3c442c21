#pragma once

#include <array>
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

/// OpenCV's radial-tangential model, which ROS calls plumb_bob or rational_polynomial.
struct RadialTangential {
  Intrinsics intrinsics{};
  std::array<double, 8> distortion{};  ///< k1, k2, p1, p2, k3, k4, k5 and k6.
};

/// OpenCV's fisheye model, by Kannala and Brandt. With all zeros it is equidistant.
struct Fisheye {
  Intrinsics intrinsics{};
  std::array<double, 4> distortion{};  ///< k1 to k4.
};

/// An equirectangular picture of all directions, 360° wide and 180° high. Its centre lies ahead.
struct Panorama {};

/// It looks down its node's -z, with +y up; the node's scale is ignored.
struct Camera {
  std::variant<Perspective, Orthographic, Intrinsics, RadialTangential, Fisheye, Panorama> lens{};
  /// Planes that are not given follow the scene's bounds.
  std::optional<Length> near_plane{};
  std::optional<Length> far_plane{};
  /// The width over the height of the picture that it is meant for, where a file says.
  std::optional<double> aspect_ratio{};
};

/// The size that shows all that the camera is meant to, with its longer side as given. Without an
/// aspect ratio, it is square, or for a panorama twice as wide as it is high.
[[nodiscard]] Size picture_size_for(const Camera& camera, int longer_side = 1024);

}  // namespace spinney
