#pragma once

#include <btBulletDynamicsCommon.h>

#include "spinney/physics/physics.hpp"

namespace spinney::physics {

[[nodiscard]] inline btVector3 to_bullet(const DVec3& vector) {
  return {vector.x, vector.y, vector.z};
}
[[nodiscard]] inline DVec3 from_bullet(const btVector3& vector) {
  return {vector.x(), vector.y(), vector.z()};
}

/// `center` is in the transform's space, and is where Bullet has its origin.
[[nodiscard]] inline btTransform to_bullet(const Transform& transform, const DVec3& center) {
  const glm::dquat turn = glm::normalize(glm::dquat(transform.rotation));
  return btTransform({turn.x, turn.y, turn.z, turn.w},
                     to_bullet(transform.translation + turn * center));
}

/// What a collision object stands for. Its user pointer leads here.
struct Identity {
  Entity entity;
  std::optional<PlantId> plant{};
  std::uint64_t number = 0;               ///< Of its making. All of a field's ground has 0.
  std::vector<btVector3> face_normals{};  ///< Of ground: for each triangle, the one that points up.
  bool is_character = false;
};

[[nodiscard]] inline const Identity& identity_of(const btCollisionObject& object) {
  return *static_cast<const Identity*>(object.getUserPointer());
}

/// A body, which is in the world for as long as it lives.
class Solid {
 public:
  /// With a mass of 0, it is static, or kinematic if that flag is given. `moments` are of inertia,
  /// for a mass of 1.
  Solid(btDynamicsWorld& world, Identity identity, std::shared_ptr<btCollisionShape> shape,
        const btTransform& pose, double mass = 0, const btVector3& moments = {0, 0, 0},
        int flags = 0)
      : world_(world),
        identity_(std::move(identity)),
        shape_(std::move(shape)),
        body_(mass, nullptr, shape_.get()) {
    body_.setMassProps(mass, moments * mass);
    body_.setCollisionFlags(body_.getCollisionFlags() | flags);
    body_.setCenterOfMassTransform(pose);
    body_.setUserPointer(&identity_);
    // Bullet multiplies those of two bodies, so against the land a body's own count.
    body_.setFriction(1);
    body_.setRestitution(1);
    world_.addRigidBody(&body_);
  }
  Solid(const Solid&) = delete;
  Solid& operator=(const Solid&) = delete;
  ~Solid() { world_.removeRigidBody(&body_); }

  [[nodiscard]] btRigidBody& body() { return body_; }
  [[nodiscard]] const btRigidBody& body() const { return body_; }

 private:
  btDynamicsWorld& world_;
  Identity identity_;
  std::shared_ptr<btCollisionShape> shape_;
  btRigidBody body_;
};

/// A shape of triangles, with the triangles that it points to. Bullet's base comes last, since it
/// reads them as it is made.
struct OwnTriangles {
  std::unique_ptr<btTriangleMesh> triangles;
};

class StaticMeshShape : OwnTriangles, public btBvhTriangleMeshShape {
 public:
  explicit StaticMeshShape(std::unique_ptr<btTriangleMesh> given)
      : OwnTriangles{std::move(given)}, btBvhTriangleMeshShape(triangles.get(), true) {}
};

}  // namespace spinney::physics
