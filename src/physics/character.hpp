#pragma once

#include "physics/land.hpp"
#include "physics/walker.hpp"

namespace spinney::physics {

/// Keeps one `CharacterController`, its node and its capsule in agreement. To other bodies, the
/// capsule is kinematic.
class Character {
 public:
  /// Throws for a value out of range.
  static void check(const CharacterController& component);

  /// `feet` is the node's origin, in world space.
  Character(btDynamicsWorld& world, Entity entity, const CharacterController& component,
            const DVec3& feet);

  /// Takes what the user has changed since the last frame.
  void take_changes(const CharacterController& component, const DVec3& feet);
  /// After the world's own step.
  void step(const Land& land, double seconds);
  /// Writes its motion to the component, and to the node its place at this share of the last step.
  void publish(Scene& scene, CharacterController& component, double share);

  /// Around all that it can meet within this time.
  [[nodiscard]] Box reach(double seconds) const;
  [[nodiscard]] const Identity& identity() const { return identity_; }
  /// As of the last step, and good until the world next changes.
  [[nodiscard]] std::span<const Touch> touches() const { return touches_; }

 private:
  void make_capsule();
  void place_capsule();
  void keep_above(const Land& land);
  void move_vertically(const Walker& walker, double run, double seconds);
  void push(const Touch& wall, double seconds) const;

  btDynamicsWorld& world_;
  Identity identity_;
  CharacterController settings_;
  DVec3 up_;
  btTransform stance_ = btTransform::getIdentity();  ///< The capsule's pose, from the feet.
  std::shared_ptr<btCapsuleShape> capsule_;
  std::unique_ptr<Solid> solid_;
  Surroundings surroundings_;

  DVec3 feet_;
  DVec3 feet_before_;  ///< The last step.
  DVec3 shown_;        ///< Where the node was left.
  DVec3 velocity_{0};
  double rising_speed_ = 0;
  std::optional<Touch> ground_;  ///< Its body may be gone by the next step.
  Entity ground_entity_;
  DVec3 ground_velocity_{0};  ///< It is kept in the air, so that a jump lands on the same platform.
  bool was_above_ground_ = false;
  std::vector<Touch> touches_;
};

}  // namespace spinney::physics
