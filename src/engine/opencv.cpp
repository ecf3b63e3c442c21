#include "spinney/engine/opencv.hpp"

#include <algorithm>

#include "assets/checks.hpp"
#include "assets/lenses.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"
#include "render/list/view.hpp"

namespace spinney {
namespace {

/// Between our view space and OpenCV's, either way.
glm::dmat3 flip_y_and_z() { return {DVec3(1, 0, 0), DVec3(0, -1, 0), DVec3(0, 0, -1)}; }

bool is_rotation(const glm::dmat3& matrix) {
  const glm::dmat3 error = glm::transpose(matrix) * matrix - glm::dmat3(1);
  return glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 0.01 &&
         glm::determinant(matrix) > 0;
}

}  // namespace

Camera opencv_camera(const Intrinsics& intrinsics, const OpenCvDistortion& distortion) {
  const std::vector<double>& terms = distortion.terms;
  Camera camera = {intrinsics};
  if (distortion.is_fisheye) {
    if (terms.size() != 4) {
      fail("a fisheye has 4 terms of distortion, but {} were given", terms.size());
    }
    std::ranges::copy(terms, camera.lens.emplace<Fisheye>(Fisheye{intrinsics}).distortion.begin());
  } else if (!terms.empty()) {
    auto& own = camera.lens.emplace<RadialTangential>(RadialTangential{intrinsics}).distortion;
    // OpenCV's calibration gives zeros for the terms that it was not asked to fit.
    const auto end = terms.begin() + std::min(std::ssize(terms), std::ssize(own));
    if (std::any_of(end, terms.end(), [](double term) { return term != 0; })) {
      fail("the terms of distortion after the eighth, for thin prisms and tilt, must be 0");
    }
    std::copy(terms.begin(), end, own.begin());
  }
  check_camera(camera);
  return camera;
}

Viewpoint from_opencv(const Intrinsics& intrinsics, const OpenCvPose& pose,
                      const OpenCvDistortion& distortion) {
  if (!is_rotation(pose.rotation)) fail("from_opencv: the pose's matrix is not a rotation");
  if (!is_finite(pose.translation)) fail("from_opencv: the pose's translation is not finite");
  const Camera camera =
      with_place("from_opencv", [&] { return opencv_camera(intrinsics, distortion); });
  const glm::dmat3 world_from_camera = glm::inverse(pose.rotation);
  const glm::dmat3 axes = world_from_camera * flip_y_and_z();
  return {without_scale({axes[0], axes[1], axes[2], world_from_camera * -pose.translation}),
          camera};
}

OpenCvPose opencv_pose(const Viewpoint& viewpoint) {
  const View view = make_view(viewpoint, {1, 1}, 1);
  const glm::dmat3 rotation = flip_y_and_z() * view.view_from_world;
  return {rotation, rotation * -view.eye};
}

Intrinsics opencv_intrinsics(const Camera& camera, Size size) {
  if (const Intrinsics* given = intrinsics_of(camera)) return *given;
  const View view = make_view({.camera = camera}, size, 1);
  return {view.focal.x, view.focal.y, view.principal.x - 0.5, view.principal.y - 0.5};
}

}  // namespace spinney
