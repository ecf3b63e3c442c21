#include "physics/collider.hpp"

#include <BulletCollision/Gimpact/btGImpactShape.h>

#include <algorithm>

namespace spinney::physics {
namespace {

class MovingMeshShape : OwnTriangles, public btGImpactMeshShape {
 public:
  MovingMeshShape(std::unique_ptr<btTriangleMesh> given, double margin)
      : OwnTriangles{std::move(given)}, btGImpactMeshShape(triangles.get()) {
    btGImpactMeshShape::setMargin(margin);
    updateBound();
  }
};

/// Bullet forgets a child's contacts as soon as its box is clear of the other's, and finds the
/// triangles near a hull by its box. With a thin margin, a body at rest would then tremble.
class PaddedHullShape : public btConvexHullShape {
 public:
  void getAabb(const btTransform& pose, btVector3& low, btVector3& high) const override {
    btConvexHullShape::getAabb(pose, low, high);
    const btVector3 padding = btVector3(1, 1, 1) * (0.005 * (high - low).length());
    low -= padding;
    high += padding;
  }
};

class OwningCompoundShape : public btCompoundShape {
 public:
  void add(std::shared_ptr<btCollisionShape> child, const btVector3& place) {
    addChildShape(btTransform(btMatrix3x3::getIdentity(), place), child.get());
    children_.push_back(std::move(child));
  }

 private:
  std::vector<std::shared_ptr<btCollisionShape>> children_;
};

std::shared_ptr<btCollisionShape> make_capsule_collider(const DVec3& half) {
  const double longest = std::max({half.x, half.y, half.z});
  const double radius = half.x + half.y + half.z - longest - std::min({half.x, half.y, half.z});
  const double height = 2 * (longest - radius);
  if (half.y == longest) return std::make_shared<btCapsuleShape>(radius, height);
  if (half.x == longest) return std::make_shared<btCapsuleShapeX>(radius, height);
  return std::make_shared<btCapsuleShapeZ>(radius, height);
}

Collider make_fitted_collider(const Form& form, const ColliderOptions& options) {
  const DVec3 half = form.box.size() * (options.scale / 2);
  const DVec3 center = options.center_of_mass.value_or(form.box.center());
  Collider collider = {nullptr, to_bullet({}, center * options.scale), {0, 0, 0}};
  if (form.shape == BodyShape::box) {
    collider.shape = std::make_shared<btBoxShape>(to_bullet(glm::max(half, options.margin)));
  } else if (form.shape == BodyShape::sphere) {
    collider.shape = std::make_shared<btSphereShape>(std::max({half.x, half.y, half.z}));
  } else {
    collider.shape = make_capsule_collider(half);
  }
  collider.shape->calculateLocalInertia(1, collider.moments);
  if (center == form.box.center()) return collider;
  const auto shifted = std::make_shared<OwningCompoundShape>();
  shifted->add(collider.shape, to_bullet((form.box.center() - center) * options.scale));
  collider.shape = shifted;
  return collider;
}

template <class Place>
std::shared_ptr<btCollisionShape> make_hulls_shape(std::span<const Hull> hulls, double margin,
                                                   const Place& in_body) {
  const auto make_hull = [&](const Hull& points, const btVector3& origin) {
    auto hull = std::make_shared<PaddedHullShape>();
    for (const DVec3& point : points) hull->addPoint(in_body(point) - origin, false);
    hull->setMargin(margin);
    hull->recalcLocalAabb();
    return hull;
  };
  if (hulls.size() == 1) return make_hull(hulls[0], {0, 0, 0});
  auto compound = std::make_shared<OwningCompoundShape>();
  for (const Hull& points : hulls) {
    // Bullet's search for the depth of an overlap starts from the hulls' origins.
    btVector3 middle(0, 0, 0);
    for (const DVec3& point : points) middle += in_body(point) / static_cast<double>(points.size());
    compound->add(make_hull(points, middle), middle);
  }
  return compound;
}

}  // namespace

btVector3 Collider::size() const {
  btVector3 low;
  btVector3 high;
  shape->getAabb(btTransform::getIdentity(), low, high);
  return high - low;
}

Collider make_collider(const Form& form, const ColliderOptions& options) {
  if (form.shape < BodyShape::convex_hull) return make_fitted_collider(form, options);
  const DVec3 center = options.center_of_mass.value_or(form.mass.center);
  const glm::dquat turn = glm::quat_cast(form.mass.axes);
  const DVec3 moments = form.mass.moments * (options.scale * options.scale);
  // A needle would spin about its length faster than any step can follow.
  const double min_moment = 1e-3 * std::max({moments.x, moments.y, moments.z});
  Collider collider = {
      nullptr, btTransform({turn.x, turn.y, turn.z, turn.w}, to_bullet(center * options.scale)),
      to_bullet(glm::max(moments, min_moment))};
  const auto in_body = [&](const DVec3& point) {
    return collider.node_from_body.invXform(to_bullet(point * options.scale));
  };
  if (form.shape != BodyShape::concave_mesh) {
    collider.shape = make_hulls_shape(form.hulls, options.margin, in_body);
    return collider;
  }
  auto triangles = std::make_unique<btTriangleMesh>();
  for (const Face& face : form.faces) {
    triangles->addTriangle(in_body(face[0]), in_body(face[1]), in_body(face[2]));
  }
  if (options.moves) {
    collider.shape = std::make_shared<MovingMeshShape>(std::move(triangles), options.margin);
  } else {
    collider.shape = std::make_shared<StaticMeshShape>(std::move(triangles));
  }
  return collider;
}

}  // namespace spinney::physics
