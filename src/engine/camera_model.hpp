#pragma once

#include <optional>

#include "render/list/view.hpp"
#include "spinney/scene/raycast.hpp"

namespace spinney {

/// Any kind of camera, fitted to a picture. Points and rays have the world's axes, and are relative
/// to the eye. The centre of the top left pixel is (0, 0).
class CameraModel {
 public:
  CameraModel(const Viewpoint& viewpoint, Size size);

  /// Empty behind a pinhole, and beyond the angle at which a lens's polynomial turns back.
  [[nodiscard]] std::optional<glm::dvec2> project(const DVec3& point) const;
  /// Empty if nothing projects there. For a rectilinear camera, the direction's depth is 1;
  /// otherwise it has any length.
  [[nodiscard]] std::optional<Ray> ray_through(const glm::dvec2& pixel) const;
  /// Its direction is a unit vector.
  [[nodiscard]] Ray ray_toward(const DVec3& point) const;

  /// What the picture of depths holds for it.
  [[nodiscard]] double depth_of(const DVec3& point) const {
    return kind_ == Kind::panorama ? glm::length(point) : view_.depth_of(point);
  }
  /// Likewise, but it grows along every ray, also of a fisheye that sees behind itself.
  [[nodiscard]] double range_of(const DVec3& point) const {
    return kind_ == Kind::rectilinear ? view_.depth_of(point) : glm::length(point);
  }
  /// About how wide a pixel is at that range.
  [[nodiscard]] double pixel_width_at(double range) const {
    return (view_.is_orthographic ? 1 : range) / std::min(view_.focal.x, view_.focal.y);
  }

  [[nodiscard]] bool is_between_planes(const DVec3& point) const;
  /// How far along a ray of unit length the near plane is.
  [[nodiscard]] double near_along(const Ray& ray) const { return near_ / range_of(ray.direction); }

  [[nodiscard]] bool holds(const glm::dvec2& pixel) const;
  /// In a panorama, the shorter way round.
  [[nodiscard]] glm::dvec2 step_between(const glm::dvec2& from, const glm::dvec2& to) const;

  [[nodiscard]] const DVec3& eye() const { return view_.eye; }
  [[nodiscard]] Size size() const { return size_; }

 private:
  enum class Kind : std::uint8_t { rectilinear, radial_tangential, fisheye, panorama };

  // An ideal point is x and y over z, or for a fisheye the direction times the angle from the axis.
  [[nodiscard]] glm::dvec2 distorted(const glm::dvec2& ideal) const;
  [[nodiscard]] std::optional<glm::dvec2> undistorted(const glm::dvec2& wanted) const;
  [[nodiscard]] double radial_factor(double squared_radius) const;
  [[nodiscard]] double find_widest_radius() const;

  View view_;
  Size size_;
  double near_;
  double far_;
  Kind kind_ = Kind::rectilinear;
  std::array<double, 8> terms_{};
  double widest_radius_ = 0;  ///< Of ideal points.
};

}  // namespace spinney
