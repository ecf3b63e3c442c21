#include "physics/bullet_world.hpp"

#include <BulletCollision/Gimpact/btGImpactCollisionAlgorithm.h>

#include "physics/land.hpp"

namespace spinney::physics {

BulletWorld::BulletWorld(std::optional<double> friction)
    : btDiscreteDynamicsWorld(&dispatcher, &broadphase, &solver, &configuration),
      friction_(friction) {
  btGImpactCollisionAlgorithm::registerAlgorithm(&dispatcher);
}

void BulletWorld::performDiscreteCollisionDetection() {
  btDiscreteDynamicsWorld::performDiscreteCollisionDetection();
  smooth_ground_contacts(dispatcher);
  if (!friction_) return;
  for (int i = 0; i < dispatcher.getNumManifolds(); ++i) {
    btPersistentManifold& manifold = *dispatcher.getManifoldByIndexInternal(i);
    for (int j = 0; j < manifold.getNumContacts(); ++j) {
      manifold.getContactPoint(j).m_combinedFriction = *friction_;
    }
  }
}

}  // namespace spinney::physics
