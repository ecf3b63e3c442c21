#include "viewer/camera_rig.hpp"

#include <algorithm>
#include <cmath>

namespace spinney::viewer {

CameraRig::CameraRig(const Viewpoint& start, const DVec3& middle, Size picture)
    : eye_(start.pose.translation) {
  const DVec3 behind = to_matrix({.rotation = start.pose.rotation})[2];
  azimuth_ = radians(std::atan2(behind.x, behind.z));
  elevation_ = radians(std::asin(std::clamp(behind.y, -1.0, 1.0)));
  turn({0, 0}, 0_deg);
  distance_ = std::max({glm::dot(eye_ - middle, behind), glm::distance(eye_, middle) / 10, 1e-6});
  if (!std::holds_alternative<Orthographic>(start.camera.lens)) {
    fov_ =
        radians(2 * std::atan(picture.height / 2.0 / opencv_intrinsics(start.camera, picture).fy));
  }
}

void CameraRig::turn(const glm::dvec2& drag, Angle rate) {
  azimuth_ = azimuth_ - rate * drag.x;
  elevation_ = std::clamp(elevation_ + rate * drag.y, -89.9_deg, 89.9_deg);
}

void CameraRig::orbit(const glm::dvec2& drag) {
  const DVec3 middle = target();
  turn(drag, 180_deg);
  eye_ = middle + distance_ * back();
}

void CameraRig::look_round(const glm::dvec2& drag) { turn(drag, 2 * fov_); }

void CameraRig::pan(const glm::dvec2& drag) {
  const double height = 2 * distance_ * std::tan(fov_.in_radians() / 2);
  eye_ += height * (drag.y * glm::cross(back(), right()) - drag.x * right());
}

void CameraRig::zoom(double factor) {
  const DVec3 middle = target();
  distance_ = std::clamp(distance_ * factor, 1e-9 * (1 + glm::length(middle)), 1e15);
  eye_ = middle + distance_ * back();
}

void CameraRig::fly(const DVec3& way) {
  eye_ += way.x * right() + DVec3(0, way.y, 0) - way.z * back();
}

}  // namespace spinney::viewer
