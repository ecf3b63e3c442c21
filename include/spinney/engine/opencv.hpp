#pragma once

#include <vector>

#include "spinney/core/image.hpp"
#include "spinney/render/viewpoint.hpp"

namespace spinney {

/// OpenCV's extrinsics: a world point X is at R X + t for a camera whose x runs right, y down and z
/// ahead. GLM's matrices are indexed by column first, so OpenCV's R(row, column) is
/// `rotation[column][row]`.
struct OpenCvPose {
  glm::dmat3 rotation{1};
  DVec3 translation{0};
};

/// OpenCV's `distCoeffs`, in its order: up to eight, or the four of a fisheye.
struct OpenCvDistortion {
  std::vector<double> terms{};
  bool is_fisheye = false;
};

/// Throws unless the matrix is a rotation to about three digits.
[[nodiscard]] Viewpoint from_opencv(const Intrinsics& intrinsics, const OpenCvPose& pose,
                                    const OpenCvDistortion& distortion = {});

[[nodiscard]] OpenCvPose opencv_pose(const Viewpoint& viewpoint);

/// Throws for a value out of range, or for too many or too few terms. Without terms, it is a
/// pinhole.
[[nodiscard]] Camera opencv_camera(const Intrinsics& intrinsics,
                                   const OpenCvDistortion& distortion = {});

/// For a picture of this size. For a panorama, fx and fy are pixels to the radian. For an
/// orthographic camera, fx and fy are pixels to the metre, and projecting does not divide by z.
[[nodiscard]] Intrinsics opencv_intrinsics(const Camera& camera, Size size);

}  // namespace spinney
