#pragma once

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

/// Throws unless the matrix is a rotation to about three digits.
[[nodiscard]] Viewpoint from_opencv(const Intrinsics& intrinsics, const OpenCvPose& pose);

[[nodiscard]] OpenCvPose opencv_pose(const Viewpoint& viewpoint);

/// For a picture of this size. For an orthographic camera, fx and fy are pixels to the metre, and
/// projecting does not divide by z.
[[nodiscard]] Intrinsics opencv_intrinsics(const Camera& camera, Size size);

}  // namespace spinney
