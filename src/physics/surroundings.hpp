#pragma once

#include <BulletCollision/CollisionShapes/btTriangleShape.h>

#include <deque>
#include <optional>
#include <vector>

#include "physics/bullet.hpp"

namespace spinney::physics {

/// Where a shape is nearest to a solid.
struct Touch {
  btRigidBody* body = nullptr;
  DVec3 point{0};       ///< On the solid.
  DVec3 normal{0};      ///< Away from the solid.
  double distance = 0;  ///< Below 0, they overlap.
  double share = 0;     ///< Of a sweep's motion, that was made before the touch.
};

/// The convex pieces of the solids in a box, for a shape that does not turn to find its way among.
class Surroundings {
 public:
  /// It is good until the world next changes.
  void gather(btCollisionWorld& world, const Box& box, const btCollisionObject& except);

  /// A touch for each piece that is within `reach`.
  [[nodiscard]] std::vector<Touch> touches(const btConvexShape& shape, const btTransform& pose,
                                           double reach) const;

  /// The first that the shape comes within `gap` of. What it is that near to already stops it only
  /// if it moves nearer.
  [[nodiscard]] std::optional<Touch> sweep(const btConvexShape& shape, const btTransform& pose,
                                           const DVec3& motion, double gap) const;

 private:
  struct Piece {
    btRigidBody* body;
    const btConvexShape* shape;
    btTransform pose;
    btVector3 low;
    btVector3 high;
  };

  void add(btRigidBody& body, const btCollisionShape& shape, const btTransform& pose);
  void add_triangles(btRigidBody& body, const btConcaveShape& mesh, const btTransform& pose);
  [[nodiscard]] static std::optional<Touch> nearest(const btConvexShape& shape,
                                                    const btTransform& pose, const Piece& piece);

  btVector3 low_{0, 0, 0};
  btVector3 high_{0, 0, 0};
  std::vector<Piece> pieces_;
  std::deque<btTriangleShape> triangles_;
};

}  // namespace spinney::physics
