#pragma once

#include "physics/surroundings.hpp"

namespace spinney::physics {

/// Moves a character's capsule among its surroundings, by colliding and sliding. Places are those
/// of its feet.
class Walker {
 public:
  struct Walk {
    DVec3 feet;
    std::vector<Touch> walls{};  ///< That were in its way.
  };
  struct Fall {
    DVec3 feet;
    std::optional<Touch> ground{};  ///< With the normal of the surface, also on its edge.
    bool hits_ceiling = false;
  };

  /// The capsule floats in a gap of this size, which is taken out of its radius.
  [[nodiscard]] static double gap_of(const CharacterController& settings) {
    return settings.radius.in_meters() / 30;
  }

  /// `stance` takes the feet to the capsule's pose.
  Walker(const Surroundings& surroundings, const CharacterController& settings,
         const btConvexShape& capsule, const btTransform& stance, const DVec3& up);

  /// Out of all that it overlaps, but for dynamic bodies, which give way themselves.
  [[nodiscard]] DVec3 freed(DVec3 feet) const;
  /// `motion` is level. On the ground, it follows slopes up and climbs steps.
  [[nodiscard]] Walk walk(const DVec3& feet, const DVec3& motion,
                          const std::optional<Touch>& ground) const;
  /// Straight down, or up for a negative depth, and along what it cannot stand on.
  [[nodiscard]] Fall fall(DVec3 feet, double depth) const;
  [[nodiscard]] std::vector<Touch> touches(const DVec3& feet) const;

 private:
  [[nodiscard]] btTransform pose_at(const DVec3& feet) const {
    return btTransform(stance_.getBasis(), stance_.getOrigin() + to_bullet(feet));
  }
  [[nodiscard]] DVec3 level(const DVec3& vector) const {
    return vector - up_ * glm::dot(vector, up_);
  }
  [[nodiscard]] bool is_walkable(const DVec3& normal) const {
    return glm::dot(normal, up_) >= least_upness_;
  }
  /// Moves the feet as far as they get.
  std::optional<Touch> advance(DVec3& feet, const DVec3& motion) const;
  [[nodiscard]] Walk slide(DVec3 feet, const DVec3& motion, DVec3 floor) const;
  [[nodiscard]] std::optional<Touch> as_ground(Touch touch) const;

  const Surroundings& surroundings_;
  const btConvexShape& capsule_;
  const btTransform& stance_;
  DVec3 up_;
  double gap_;
  double step_height_;
  double least_upness_;  ///< Of the normal of ground that it can walk on.
};

}  // namespace spinney::physics
