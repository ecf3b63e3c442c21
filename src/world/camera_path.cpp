// A camera's path is a centripetal Catmull-Rom spline, which has no loops or cusps between its
// points (Yuksel, Schaefer and Keyser, 2011). It is followed by its arc length.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/fail.hpp"
#include "world/setting.hpp"

namespace spinney {
namespace world {
namespace {

/// The index of the interval of rising `ends` that holds `value`, plus the share of the way along.
double place_among(std::span<const double> ends, double value) {
  const auto after = std::upper_bound(ends.begin() + 1, ends.end() - 1, value);
  const double width = *after - *(after - 1);
  return static_cast<double>(after - ends.begin() - 1) +
         (width > 0 ? std::clamp((value - *(after - 1)) / width, 0.0, 1.0) : 0);
}

/// Through two or more points, at rising knots.
struct CatmullRom {
  std::vector<DVec3> points;
  std::vector<double> knots;

  /// `place` is a point's index, plus the share of the way to the next.
  [[nodiscard]] DVec3 at(double place) const {
    const std::size_t i = std::min(static_cast<std::size_t>(place), points.size() - 2);
    const double t = place - static_cast<double>(i);
    return points[i] + (points[i + 1] - points[i]) * (t * t * (3 - 2 * t)) +
           (tangent(i) * (1 - t) - tangent(i + 1) * t) * (width(i) * t * (1 - t));
  }

  [[nodiscard]] double width(std::size_t i) const { return knots[i + 1] - knots[i]; }
  [[nodiscard]] DVec3 chord(std::size_t i) const { return (points[i + 1] - points[i]) / width(i); }
  [[nodiscard]] DVec3 tangent(std::size_t i) const {
    if (i == 0) return chord(0);
    if (i + 1 == points.size()) return chord(i - 1);
    return glm::mix(chord(i - 1), chord(i), width(i - 1) / (width(i - 1) + width(i)));
  }
};

bool only_turns(const WorldCamera& camera) {
  return std::ranges::all_of(camera.path,
                             [&](const Waypoint& next) { return next.eye == camera.eye; });
}

/// A view that turns on the spot goes by its angles, since a straight line between two targets can
/// pass through the eye. Distance counts for little, so that the turn is even.
constexpr double distance_weight = 0.1;

/// An azimuth within half a turn of `near`, an elevation, and the logarithm of the length.
DVec3 to_polar(const DVec3& way, double near) {
  return {near + std::remainder(std::atan2(way.x, way.z) - near, 2 * std::numbers::pi),
          std::atan2(way.y, std::hypot(way.x, way.z)),
          distance_weight * std::log(std::max(glm::length(way), 1e-9))};
}

DVec3 from_polar(const DVec3& polar) {
  return direction_at(radians(polar.x), radians(polar.y)) * std::exp(polar.z / distance_weight);
}

/// The eye leads and the target keeps pace, unless the eye stands still.
class CameraPath {
 public:
  explicit CameraPath(const WorldCamera& camera)
      : target_leads_(only_turns(camera)),
        steps_(std::clamp<std::size_t>(4096 / camera.path.size(), 8, 1024)) {
    add({camera.eye, camera.target});
    for (const Waypoint& next : camera.path) add(next);
    DVec3 last = leader_.points[0];
    for (std::size_t i = 0; i <= camera.path.size() * steps_; ++i) {
      const DVec3 point = leader_.at(static_cast<double>(i) / static_cast<double>(steps_));
      lengths_.push_back(i == 0 ? 0 : lengths_.back() + glm::distance(last, point));
      if (i % steps_ == 0) follower_.knots.push_back(lengths_.back());
      last = point;
    }
  }

  [[nodiscard]] double length() const { return lengths_.back(); }

  [[nodiscard]] Waypoint at(double share) const {
    const double way = share * length();
    const DVec3 leads = leader_.at(place_among(lengths_, way) / static_cast<double>(steps_));
    const DVec3 follows = follower_.at(place_among(follower_.knots, way));
    return target_leads_ ? Waypoint{follows, follows + from_polar(leads)}
                         : Waypoint{leads, follows};
  }

 private:
  void add(const Waypoint& next) {
    const double azimuth = leader_.points.empty() ? 0 : leader_.points.back().x;
    const DVec3 leads = target_leads_ ? to_polar(next.target - next.eye, azimuth) : next.eye;
    leader_.knots.push_back(leader_.points.empty()
                                ? 0
                                : leader_.knots.back() +
                                      std::sqrt(glm::distance(leader_.points.back(), leads)));
    leader_.points.push_back(leads);
    follower_.points.push_back(target_leads_ ? next.eye : next.target);
  }

  bool target_leads_;
  std::size_t steps_;  ///< Straight pieces that measure the way from one waypoint to the next.
  CatmullRom leader_;
  CatmullRom follower_;
  std::vector<double> lengths_;
};

/// Irons out the bumps, as a string would that is pinned at its ends and cannot sink below `least`.
void smooth_heights(std::vector<double>& heights, std::span<const double> least, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    double before = heights[0];
    for (std::size_t i = 1; i + 1 < heights.size(); ++i) {
      const double mean = (before + 2 * heights[i] + heights[i + 1]) / 4;
      before = heights[i];
      heights[i] = std::max(mean, least[i]);
    }
  }
}

/// The eyes' heights are above the ground, and become the field's. Returns whether there was ground
/// all the way; a gap is crossed at the level of its edge.
bool follow_ground(WorldCamera& camera, const Field& field) {
  constexpr double most_waypoints = 1000;
  constexpr Duration smoothing = 0.3_s;  // Bumps that pass sooner would shake the picture.
  const CameraPath path(camera);
  const double count = std::max(
      std::min(std::ceil(path.length() / field.layout().spacing.in_meters()), most_waypoints),
      4 * static_cast<double>(camera.path.size()));
  std::vector<Waypoint> waypoints;
  std::vector<double> heights;
  std::vector<double> least;
  bool has_ground = true;
  double level = 0;
  for (int i = 0; i <= count; ++i) {
    const DVec3 eye = waypoints.emplace_back(path.at(i / count)).eye;
    const std::optional<double> ground = field.height_at({eye.x, eye.z});
    has_ground = has_ground && ground;
    level = ground.value_or(level);
    heights.push_back(level + eye.y);
    least.push_back(level + eye.y - std::abs(eye.y) / 2);
  }
  const double reach = std::min(count * (smoothing / camera.duration), count / 16);
  smooth_heights(heights, least, static_cast<int>(2 * reach * reach));
  for (std::size_t i = 0; i < waypoints.size(); ++i) waypoints[i].eye.y = heights[i];
  camera.eye = waypoints[0].eye;
  camera.path.assign(waypoints.begin() + 1, waypoints.end());
  return has_ground;
}

}  // namespace

void check_path(const WorldCamera& camera) {
  if (camera.path.empty()) return;
  if (const double length = camera.duration.in_seconds(); !(length > 0) || !std::isfinite(length)) {
    fail("the path's duration is {} s, but must be finite and above 0", length);
  }
  constexpr double least_step = 1e-6;
  const auto leader = only_turns(camera) ? &Waypoint::target : &Waypoint::eye;
  Waypoint last = {camera.eye, camera.target};
  for (std::size_t i = 0; i < camera.path.size(); ++i) {
    const Waypoint& next = camera.path[i];
    const double step = glm::distance(last.*leader, next.*leader);
    if (!std::isfinite(step + glm::distance(next.eye, next.target))) {
      fail("waypoint {} of the path is not finite", i + 1);
    }
    if (next.eye == next.target) fail("waypoint {} of the path looks at its own eye", i + 1);
    if (step < least_step) {
      fail("waypoint {} of the path has the {} of the one before, but the speed is even", i + 1,
           leader == &Waypoint::eye ? "eye" : "eye and the target");
    }
    last = next;
  }
}

}  // namespace world

Waypoint waypoint_at(const WorldCamera& camera, Duration time) {
  with_place(fmt::format("camera \"{}\"", camera.name), [&] { world::check_path(camera); });
  if (camera.path.empty() || !(time > Duration())) return {camera.eye, camera.target};
  if (time >= camera.duration) return camera.path.back();
  const world::CameraPath path(camera);
  const Waypoint place = path.at(time / camera.duration);
  // An eye may fly through its target, and then still looks ahead.
  return glm::distance(place.eye, place.target) > 1e-7 ? place
                                                       : path.at(time / camera.duration - 1e-5);
}

std::vector<std::string> lift_above_ground(WorldCamera& camera, const Field& field) {
  world::check_path(camera);
  const auto lift = [&](DVec3& point) {
    const std::optional<double> ground = field.height_at({point.x, point.z});
    point.y += ground.value_or(0);
    return ground.has_value();
  };
  WorldCamera lifted = camera;
  std::vector<std::string> without_ground;
  if (!field.height_at({camera.eye.x, camera.eye.z})) without_ground.emplace_back("eye");
  if (!lift(lifted.target)) without_ground.emplace_back("target");
  // Only the eye follows the ground between waypoints. A target that did would make the view nod.
  bool has_ground = true;
  for (Waypoint& next : lifted.path) has_ground = lift(next.target) && has_ground;
  if (world::only_turns(lifted)) {
    lift(lifted.eye);
    for (Waypoint& next : lifted.path) next.eye = lifted.eye;
  } else {
    has_ground = world::follow_ground(lifted, field) && has_ground;
  }
  if (!has_ground) without_ground.emplace_back("path");
  camera = std::move(lifted);
  return without_ground;
}

}  // namespace spinney
