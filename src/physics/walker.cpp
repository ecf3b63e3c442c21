#include "physics/walker.hpp"

#include <algorithm>

#include "core/affine.hpp"

namespace spinney::physics {
namespace {

/// Enough for a floor, a wall and a corner, each met twice.
constexpr int most_slides = 6;

/// Whether a motion leads into a surface by more than rounding.
bool leads_into(const DVec3& motion, const DVec3& normal) {
  return glm::dot(motion, normal) < -1e-3 * glm::length(motion);
}

}  // namespace

Walker::Walker(const Surroundings& surroundings, const CharacterController& settings,
               const btConvexShape& capsule, const btTransform& stance, const DVec3& up)
    : surroundings_(surroundings),
      capsule_(capsule),
      stance_(stance),
      up_(up),
      gap_(gap_of(settings)),
      step_height_(settings.step_height.in_meters()),
      // A ramp that was made at just the limit is within it.
      least_upness_(std::cos(settings.max_slope.in_radians()) - 1e-4) {}

std::optional<Touch> Walker::advance(DVec3& feet, const DVec3& motion) const {
  if (motion == DVec3(0)) return {};
  const std::optional<Touch> touch = surroundings_.sweep(capsule_, pose_at(feet), motion, gap_);
  feet += motion * (touch ? touch->share : 1);
  return touch;
}

std::vector<Touch> Walker::touches(const DVec3& feet) const {
  return surroundings_.touches(capsule_, pose_at(feet), 2 * gap_);
}

DVec3 Walker::freed(DVec3 feet) const {
  for (int i = 0; i < most_slides; ++i) {
    std::vector<Touch> near = surroundings_.touches(capsule_, pose_at(feet), 0.9 * gap_);
    std::erase_if(near, [](const Touch& each) { return !each.body->isStaticOrKinematicObject(); });
    if (near.empty()) break;
    const Touch& deepest = *std::ranges::min_element(near, {}, &Touch::distance);
    // Along the normal, it would creep down a slope that it can stand on.
    const DVec3 way =
        is_walkable(deepest.normal) ? up_ / glm::dot(deepest.normal, up_) : deepest.normal;
    feet += way * (gap_ - deepest.distance);
  }
  return feet;
}

// On the edge of a step, the normal is the capsule's own and may be steep, so a probe comes down
// just behind the edge to find the surface's.
std::optional<Touch> Walker::as_ground(Touch touch) const {
  if (is_walkable(touch.normal)) return touch;
  if (glm::dot(touch.normal, up_) < 0.1) return {};
  const btSphereShape probe(gap_ / 2);
  const DVec3 behind = touch.point - direction_or_zero(level(touch.normal)) * (2 * gap_);
  const std::optional<Touch> top = surroundings_.sweep(
      probe, to_bullet({behind + up_ * (5 * gap_)}, DVec3(0)), up_ * (-10 * gap_), gap_ / 10);
  if (!top || top->share == 0 || !is_walkable(top->normal)) return {};
  touch.normal = top->normal;
  return touch;
}

// It keeps to the floor, and beside a wall to the line where the two meet, so that a slope that is
// too steep never lifts it.
Walker::Walk Walker::slide(DVec3 feet, const DVec3& motion, DVec3 floor) const {
  std::vector<Touch> walls;
  double left = 1;
  for (int i = 0; i < most_slides; ++i) {
    DVec3 way = motion - up_ * (glm::dot(motion, floor) / glm::dot(up_, floor));
    if (!walls.empty()) {
      const DVec3 crease = glm::cross(walls.back().normal, floor);
      const double run = glm::dot(level(crease), level(crease));
      way = run > 1e-9 ? crease * (glm::dot(motion, crease) / run) : DVec3(0);
      const auto blocks = [&](const Touch& wall) { return leads_into(way, wall.normal); };
      if (std::ranges::any_of(walls, blocks)) break;
    }
    const std::optional<Touch> touch = advance(feet, way * left);
    if (!touch) break;
    left *= 1 - touch->share;
    if (is_walkable(touch->normal)) {
      floor = touch->normal;
    } else {
      walls.push_back(*touch);
    }
  }
  return {feet, std::move(walls)};
}

Walker::Walk Walker::walk(const DVec3& feet, const DVec3& motion,
                          const std::optional<Touch>& ground) const {
  Walk plain = slide(feet, motion, ground ? ground->normal : up_);
  const auto is_fixed = [](const Touch& wall) { return wall.body->isStaticOrKinematicObject(); };
  if (!ground || std::ranges::none_of(plain.walls, is_fixed)) return plain;

  // It may be a step: try up, across and down.
  DVec3 raised = feet;
  advance(raised, up_ * step_height_);
  Walk stepped = slide(raised, motion, up_);
  if (glm::dot(stepped.feet - plain.feet, motion) <= 0.01 * glm::dot(motion, motion)) return plain;
  const std::optional<Touch> landing =
      advance(stepped.feet, up_ * (glm::dot(feet - stepped.feet, up_) - gap_));
  const bool is_step = landing && as_ground(*landing) &&
                       glm::dot(landing->point - ground->point, up_) <= step_height_ + gap_ / 10;
  return is_step ? stepped : plain;
}

Walker::Fall Walker::fall(DVec3 feet, double depth) const {
  DVec3 motion = up_ * -depth;
  std::optional<DVec3> last_normal;
  for (int i = 0; i < most_slides; ++i) {
    std::optional<Touch> touch = advance(feet, motion);
    if (!touch) break;
    if (depth < 0 && is_walkable(-touch->normal)) return {feet, {}, true};
    if (const std::optional<Touch> ground = depth > 0 ? as_ground(*touch) : std::nullopt) {
      return {feet, ground};
    }
    const DVec3 rest = up_ * (glm::dot(motion, up_) * (1 - touch->share));
    motion = rest - touch->normal * glm::dot(rest, touch->normal);
    if (last_normal && leads_into(motion, *last_normal)) {
      // Between two steep sides it goes along the gully, or stands in it if that is level enough.
      const DVec3 gully = direction_or_zero(glm::cross(*last_normal, touch->normal));
      motion = gully * glm::dot(rest, gully);
      if (glm::length(level(gully)) >= least_upness_) {
        touch->normal = up_;
        return {feet, depth > 0 ? touch : std::nullopt, depth < 0};
      }
    }
    last_normal = touch->normal;
  }
  return {feet};
}

}  // namespace spinney::physics
