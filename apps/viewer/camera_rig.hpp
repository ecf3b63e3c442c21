#pragma once

#include <spinney/spinney.hpp>

namespace spinney::viewer {

/// An upright camera and the point that it looks at. Drags are in shares of the picture's height.
class CameraRig {
 public:
  CameraRig() = default;
  /// It looks at the point of its axis that is nearest to `middle`.
  CameraRig(const Viewpoint& start, const DVec3& middle, Size picture);

  void orbit(const glm::dvec2& drag);
  /// Turns where it stands.
  void look_round(const glm::dvec2& drag);
  void pan(const glm::dvec2& drag);
  void zoom(double factor);
  /// In metres: to the right, straight up, and ahead.
  void fly(const DVec3& way);

  [[nodiscard]] DVec3 eye() const { return eye_; }
  [[nodiscard]] DVec3 target() const { return eye_ - distance_ * back(); }
  [[nodiscard]] Angle fov() const { return fov_; }
  [[nodiscard]] Viewpoint viewpoint() const {
    return {look_at(eye(), target()), {Perspective{fov_}}};
  }

 private:
  [[nodiscard]] DVec3 back() const { return direction_at(azimuth_, elevation_); }
  [[nodiscard]] DVec3 right() const { return direction_at(azimuth_ + 90_deg, 0_deg); }
  void turn(const glm::dvec2& drag, Angle rate);

  DVec3 eye_{0};
  Angle azimuth_;
  Angle elevation_;
  double distance_ = 1;
  Angle fov_ = 35_deg;
};

}  // namespace spinney::viewer
