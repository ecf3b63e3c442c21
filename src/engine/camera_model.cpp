// The lenses are those of OpenCV's calib3d: Brown and Conrady's with a rational radial term, and
// Kannala and Brandt's.

#include "engine/camera_model.hpp"

#include <algorithm>
#include <cmath>

#include "assets/lenses.hpp"
#include "core/affine.hpp"

namespace spinney {

CameraModel::CameraModel(const Viewpoint& viewpoint, Size size)
    : view_(make_view(viewpoint, size, 1)),
      size_(size),
      near_(viewpoint.camera.near_plane.value_or(Length()).in_meters()),
      far_(viewpoint.camera.far_plane.value_or(meters(View().far)).in_meters()) {
  view_.principal -= 0.5;
  const Camera& camera = viewpoint.camera;
  if (is_rectilinear(camera)) return;
  kind_ = Kind::panorama;
  if (std::holds_alternative<Panorama>(camera.lens)) return;
  kind_ = std::holds_alternative<Fisheye>(camera.lens) ? Kind::fisheye : Kind::radial_tangential;
  std::ranges::copy(distortion_of(camera), terms_.begin());
  widest_radius_ = find_widest_radius();
}

double CameraModel::radial_factor(double squared_radius) const {
  const double s = squared_radius;
  const std::array<double, 8>& k = terms_;
  if (kind_ == Kind::fisheye) return 1 + s * (k[0] + s * (k[1] + s * (k[2] + s * k[3])));
  return (1 + s * (k[0] + s * (k[1] + s * k[4]))) / (1 + s * (k[5] + s * (k[6] + s * k[7])));
}

// A calibration fits only the picture. Farther out its polynomial turns back, and would put what is
// beside the camera into the middle.
double CameraModel::find_widest_radius() const {
  constexpr int steps = 1000;
  double widest = 0;
  double reached = 0;
  for (int step = 1; step <= steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    const double radius = kind_ == Kind::fisheye ? share * pi : std::tan(share * 0.495 * pi);
    const double reach = radius * radial_factor(radius * radius);
    if (!(reach > reached)) break;
    widest = radius;
    reached = reach;
  }
  return widest;
}

glm::dvec2 CameraModel::distorted(const glm::dvec2& ideal) const {
  const double squared_radius = glm::dot(ideal, ideal);
  const glm::dvec2 radial = ideal * radial_factor(squared_radius);
  if (kind_ == Kind::fisheye) return radial;
  const glm::dvec2 tangential(terms_[3], terms_[2]);
  return radial + 2 * glm::dot(tangential, ideal) * ideal + tangential * squared_radius;
}

// Newton's method, with each step halved until it helps.
std::optional<glm::dvec2> CameraModel::undistorted(const glm::dvec2& wanted) const {
  constexpr double nudge = 1e-7;
  const double close_enough = 1e-6 / std::max(view_.focal.x, view_.focal.y);
  glm::dvec2 ideal = wanted * std::min(1.0, widest_radius_ / (2 * glm::length(wanted) + nudge));
  glm::dvec2 reached = distorted(ideal);
  for (int round = 0; round < 40; ++round) {
    const double miss = glm::distance(reached, wanted);
    if (miss < close_enough) return ideal;
    const glm::dmat2 slopes((distorted(ideal + glm::dvec2(nudge, 0)) - reached) / nudge,
                            (distorted(ideal + glm::dvec2(0, nudge)) - reached) / nudge);
    glm::dvec2 step = glm::inverse(slopes) * (wanted - reached);
    for (int halvings = 0;; ++halvings, step /= 2) {
      if (halvings == 12) return std::nullopt;
      reached = distorted(ideal + step);
      if (glm::length(ideal + step) <= widest_radius_ && glm::distance(reached, wanted) < miss) {
        break;
      }
    }
    ideal += step;
  }
  return std::nullopt;
}

std::optional<glm::dvec2> CameraModel::project(const DVec3& point) const {
  const DVec3 seen = view_.view_from_world * point * DVec3(1, -1, -1);
  glm::dvec2 place(seen);
  if (kind_ == Kind::panorama) {
    place = {std::atan2(seen.x, seen.z), std::atan2(seen.y, std::hypot(seen.x, seen.z))};
  } else if (kind_ == Kind::fisheye) {
    const double aside = glm::length(place);
    if (aside == 0 && seen.z <= 0) return std::nullopt;
    if (aside > 0) place *= std::atan2(aside, seen.z) / aside;
  } else if (!view_.is_orthographic) {
    if (!(seen.z > 0)) return std::nullopt;
    place /= seen.z;
  }
  if (kind_ == Kind::fisheye || kind_ == Kind::radial_tangential) {
    if (glm::length(place) > widest_radius_) return std::nullopt;
    place = distorted(place);
  }
  return view_.principal + view_.focal * place;
}

std::optional<Ray> CameraModel::ray_through(const glm::dvec2& pixel) const {
  const auto in_world = [&](const DVec3& seen) {
    return seen * DVec3(1, -1, -1) * view_.view_from_world;
  };
  glm::dvec2 place = (pixel - view_.principal) / view_.focal;
  if (view_.is_orthographic) return Ray{in_world({place, 0}), in_world({0, 0, 1})};
  if (kind_ == Kind::panorama) {
    const double ring = std::cos(place.y);
    return Ray{DVec3(0),
               in_world({ring * std::sin(place.x), std::sin(place.y), ring * std::cos(place.x)})};
  }
  if (kind_ != Kind::rectilinear) {
    const std::optional<glm::dvec2> ideal = undistorted(place);
    if (!ideal) return std::nullopt;
    place = *ideal;
  }
  const double angle = kind_ == Kind::fisheye ? glm::length(place) : 0;
  if (angle == 0) return Ray{DVec3(0), in_world({place, 1})};
  return Ray{DVec3(0), in_world({place * (std::sin(angle) / angle), std::cos(angle)})};
}

Ray CameraModel::ray_toward(const DVec3& point) const {
  if (!view_.is_orthographic) return {DVec3(0), direction_or_zero(point)};
  const DVec3 ahead = DVec3(0, 0, -1) * view_.view_from_world;
  return {point - ahead * view_.depth_of(point), ahead};
}

bool CameraModel::is_between_planes(const DVec3& point) const {
  const double range = range_of(point);
  return range > near_ && range < far_;
}

bool CameraModel::holds(const glm::dvec2& pixel) const {
  return pixel.x >= -0.5 && pixel.y >= -0.5 && pixel.x <= size_.width - 0.5 &&
         pixel.y <= size_.height - 0.5;
}

glm::dvec2 CameraModel::step_between(const glm::dvec2& from, const glm::dvec2& to) const {
  const glm::dvec2 step = to - from;
  return kind_ == Kind::panorama ? glm::dvec2(std::remainder(step.x, size_.width), step.y) : step;
}

}  // namespace spinney
