#pragma once

#include "physics/land.hpp"
#include "physics/shapes.hpp"

namespace spinney::physics {

/// Keeps one component, its node and Bullet's body in agreement.
class Body {
 public:
  /// `pose` is the node's, in world space. Throws for a value out of range.
  Body(btDynamicsWorld& world, Shapes& shapes, Entity entity, const RigidBody& component,
       const Transform& pose);

  /// False if it must be made again.
  [[nodiscard]] bool suits(const RigidBody& component, const Transform& pose) const;
  /// Takes what the user has changed since the last frame. Returns whether a fixed body was moved.
  bool take_changes(RigidBody& component, const Transform& pose);
  /// Sets a kinematic one's course for a frame of so many steps, which must be above 0.
  void begin_frame(double steps);
  /// Notes where it is, and takes a kinematic one to this share of the frame. The last step may
  /// end after the frame does, and its share is then above 1.
  void begin_step(double share);
  /// Puts one whose centre has passed through the ground back on it, since that has no thickness
  /// and can be raised.
  void keep_above(const Land& land);
  /// Writes a dynamic one's motion to the component, and to the node its pose at this share of the
  /// last step.
  void publish(Scene& scene, RigidBody& component, double share);

  [[nodiscard]] bool is_dynamic() const { return made_from_.kind == BodyKind::dynamic; }
  /// Around where it can be within this time.
  [[nodiscard]] Box reach(double seconds);
  void wake() { solid_.body().activate(); }

 private:
  /// How a kinematic one's node moved in the last frame that took time.
  struct Course {
    btTransform from;
    btTransform to;
    double pace = 0;   ///< In metres a step.
    double trust = 0;  ///< The share of that pace which is kept up past the frame's end.
  };

  [[nodiscard]] btTransform body_pose(const Transform& node_pose) const {
    return to_bullet(node_pose, DVec3(0)) * collider_.node_from_body;
  }

  /// Takes the parts of the node's pose that are not as they were left.
  void move_to(const Transform& pose);

  Entity entity_;
  RigidBody made_from_;
  Transform pose_;  ///< The node's, as of the last frame.
  Collider collider_;
  Solid solid_;
  btTransform before_step_;
  Course course_;
  bool is_shown_asleep_ = false;
  bool was_above_ground_ = false;
};

/// In world space. Shear is lost.
[[nodiscard]] Transform pose_of(const Scene& scene, Entity entity);

}  // namespace spinney::physics
