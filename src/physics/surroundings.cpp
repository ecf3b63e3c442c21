// Sweeps are by conservative advancement (Mirtich, 1996) on GJK's distances. Unlike Bullet's own,
// they keep a gap, and let a shape slide along what it already touches.

#include "physics/surroundings.hpp"

#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <LinearMath/btAabbUtil2.h>

#include "core/function_ref.hpp"

namespace spinney::physics {
namespace {

class ObjectVisitor final : public btBroadphaseAabbCallback {
 public:
  explicit ObjectVisitor(FunctionRef<void(btCollisionObject&)> visit) : visit_(visit) {}

  bool process(const btBroadphaseProxy* proxy) override {
    visit_(*static_cast<btCollisionObject*>(proxy->m_clientObject));
    return true;
  }

 private:
  FunctionRef<void(btCollisionObject&)> visit_;
};

class TriangleVisitor final : public btTriangleCallback {
 public:
  explicit TriangleVisitor(FunctionRef<void(const btVector3*)> visit) : visit_(visit) {}

  void processTriangle(btVector3* corners, int /*part*/, int /*index*/) override {
    visit_(corners);
  }

 private:
  FunctionRef<void(const btVector3*)> visit_;
};

/// Around all that is within `reach` of a shape as it moves.
std::pair<btVector3, btVector3> swept_box(const btConvexShape& shape, const btTransform& pose,
                                          const DVec3& motion, double reach) {
  btVector3 low;
  btVector3 high;
  shape.getAabb(pose, low, high);
  return {low + to_bullet(glm::min(motion, 0.0) - reach),
          high + to_bullet(glm::max(motion, 0.0) + reach)};
}

}  // namespace

void Surroundings::gather(btCollisionWorld& world, const Box& box,
                          const btCollisionObject& except) {
  pieces_.clear();
  triangles_.clear();
  low_ = to_bullet(box.min);
  high_ = to_bullet(box.max);
  const auto add_object = [&](btCollisionObject& object) {
    if (&object == &except) return;
    add(*btRigidBody::upcast(&object), *object.getCollisionShape(), object.getWorldTransform());
  };
  ObjectVisitor visitor(add_object);
  world.getBroadphase()->aabbTest(low_, high_, visitor);
}

void Surroundings::add(btRigidBody& body, const btCollisionShape& shape, const btTransform& pose) {
  btVector3 low;
  btVector3 high;
  shape.getAabb(pose, low, high);
  if (!TestAabbAgainstAabb2(low, high, low_, high_)) return;
  if (shape.isConvex()) {
    pieces_.push_back({&body, static_cast<const btConvexShape*>(&shape), pose, low, high});
  } else if (shape.isCompound()) {
    const auto& compound = static_cast<const btCompoundShape&>(shape);
    for (int i = 0; i < compound.getNumChildShapes(); ++i) {
      add(body, *compound.getChildShape(i), pose * compound.getChildTransform(i));
    }
  } else {
    add_triangles(body, static_cast<const btConcaveShape&>(shape), pose);
  }
}

void Surroundings::add_triangles(btRigidBody& body, const btConcaveShape& mesh,
                                 const btTransform& pose) {
  const auto add_triangle = [&](const btVector3* corners) {
    btTriangleShape& triangle = triangles_.emplace_back(corners[0], corners[1], corners[2]);
    triangle.setMargin(0);
    add(body, triangle, pose);
  };
  TriangleVisitor visitor(add_triangle);
  btVector3 low;
  btVector3 high;
  btTransformAabb(low_, high_, 0, pose.inverse(), low, high);
  mesh.processAllTriangles(&visitor, low, high);
}

std::optional<Touch> Surroundings::nearest(const btConvexShape& shape, const btTransform& pose,
                                           const Piece& piece) {
  btVoronoiSimplexSolver simplex;
  btGjkEpaPenetrationDepthSolver depths;
  btGjkPairDetector detector(&shape, piece.shape, &simplex, &depths);
  btGjkPairDetector::ClosestPointInput input;
  input.m_transformA = pose;
  input.m_transformB = piece.pose;
  btPointCollector found;
  detector.getClosestPoints(input, found, nullptr);
  if (!found.m_hasResult) return {};
  return Touch{piece.body, from_bullet(found.m_pointInWorld), from_bullet(found.m_normalOnBInWorld),
               found.m_distance};
}

std::vector<Touch> Surroundings::touches(const btConvexShape& shape, const btTransform& pose,
                                         double reach) const {
  const auto [low, high] = swept_box(shape, pose, DVec3(0), reach);
  std::vector<Touch> all;
  for (const Piece& piece : pieces_) {
    if (!TestAabbAgainstAabb2(low, high, piece.low, piece.high)) continue;
    const std::optional<Touch> touch = nearest(shape, pose, piece);
    if (touch && touch->distance < reach) all.push_back(*touch);
  }
  return all;
}

std::optional<Touch> Surroundings::sweep(const btConvexShape& shape, const btTransform& pose,
                                         const DVec3& motion, double gap) const {
  constexpr int most_advances = 16;
  // GJK's normals are not exact, so a motion along a surface seems to graze it.
  const double least_approach = 1e-3 * glm::length(motion);
  const auto [low, high] = swept_box(shape, pose, motion, gap);
  std::optional<Touch> first;
  for (const Piece& piece : pieces_) {
    if (!TestAabbAgainstAabb2(low, high, piece.low, piece.high)) continue;
    // The distance is a convex function of the share, so its tangent never leads past the touch.
    double share = 0;
    for (int left = most_advances; share < (first ? first->share : 1); --left) {
      const btTransform moved(pose.getBasis(), pose.getOrigin() + to_bullet(motion * share));
      std::optional<Touch> touch = nearest(shape, moved, piece);
      const double approach = touch ? -glm::dot(touch->normal, motion) : 0;
      if (!touch || approach <= least_approach) break;
      if (touch->distance <= gap * 1.001 || left == 0) {
        touch->share = share;
        first = touch;
        break;
      }
      share += (touch->distance - gap) / approach;
    }
  }
  return first;
}

}  // namespace spinney::physics
