#pragma once

#include "physics/bullet_world.hpp"
#include "physics/collider.hpp"
#include "physics/dropped_object.hpp"
#include "physics/obstacles.hpp"

namespace spinney::physics {

/// The simulation of one drop. Bullet's thresholds suit things of about 1, so it has units of its
/// own: the median object is 1 across, and time is scaled to match.
class Fall {
 public:
  /// `entities` are those of the objects, of which there is at least one. The options are valid.
  Fall(Scene& scene, const Assets& assets, std::span<const Entity> entities,
       std::span<const DroppedObject> objects, const DropOptions& options);

  /// Advances by no more than `max_time`, and returns by how much.
  Duration step(Duration max_time);
  [[nodiscard]] bool is_moving() const;
  [[nodiscard]] bool has_lost_any() const { return has_lost_any_; }
  /// Of an object's node, in world space.
  [[nodiscard]] btTransform pose_of(std::size_t object) const;

 private:
  struct Faller {
    Faller(btDynamicsWorld& world, const Collider& collider, double thickness,
           const btTransform& pose);

    btTransform body_from_node;
    double size;
    double max_move;  ///< In a step. With more, it could pass through a surface.
    Solid solid;
    btTransform anchor;  ///< It has stayed near here since it was last kept awake.
  };

  [[nodiscard]] double safe_step() const;
  void watch(Faller& faller);

  double unit_;       ///< In metres.
  double time_unit_;  ///< In seconds.
  DVec3 origin_;      ///< In world space.
  DVec3 up_;
  BulletWorld world_;
  Obstacles obstacles_;
  std::deque<Faller> fallers_;
  std::vector<Box> reaches_;
  double max_step_ = 0;
  bool has_lost_any_ = false;
};

}  // namespace spinney::physics
