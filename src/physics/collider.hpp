#pragma once

#include "physics/bullet.hpp"
#include "physics/form.hpp"

namespace spinney::physics {

/// Bullet has a body's origin at its centre of mass, and its axes along the principal ones.
struct Collider {
  std::shared_ptr<btCollisionShape> shape;
  btTransform node_from_body;
  btVector3 moments;  ///< Of inertia, for a mass of 1.

  /// Along the body's axes.
  [[nodiscard]] btVector3 size() const;
};

struct ColliderOptions {
  double scale = 1;
  double margin = 0;  ///< By which hulls and moving meshes are grown, after the scale.
  bool moves = true;
  std::optional<DVec3> center_of_mass{};  ///< Before the scale.
};

[[nodiscard]] Collider make_collider(const Form& form, const ColliderOptions& options);

}  // namespace spinney::physics
