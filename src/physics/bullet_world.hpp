#pragma once

#include "physics/bullet.hpp"

namespace spinney::physics {

/// What Bullet's world points to. It is a base, so as to be made before that.
struct WorldParts {
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
};

/// It sets none of Bullet's globals, so each thread may have its own.
class BulletWorld final : public WorldParts, public btDiscreteDynamicsWorld {
 public:
  /// With a friction, every contact has that, and not the product of its two bodies'.
  explicit BulletWorld(std::optional<double> friction = {});

  /// Bullet's hook for new contacts is a global, so this takes its place.
  void performDiscreteCollisionDetection() override;

 private:
  std::optional<double> friction_;
};

}  // namespace spinney::physics
