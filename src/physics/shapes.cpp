#include "physics/shapes.hpp"

#include <BulletCollision/Gimpact/btGImpactShape.h>

#include "assets/model_data.hpp"
#include "core/fail.hpp"
#include "spinney/geometry/shapes.hpp"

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

/// Three to a triangle.
std::vector<DVec3> corners_of(const Model& model, const Vec3& scale) {
  const Model baked = to_static(model);
  const ModelData& data = ModelData::of(baked);
  std::vector<DVec3> corners;
  for (const Geometry& geometry : data.geometries) {
    if (geometry.topology() != Topology::triangles) continue;
    for (const std::uint32_t index : geometry.indices()) {
      corners.push_back((data.nodes[0].transform.translation + DVec3(geometry.positions()[index])) *
                        DVec3(scale));
    }
  }
  return corners;
}

std::vector<DVec3> corners_of_box(const Vec3& size) {
  const Geometry box = make_box();
  std::vector<DVec3> corners;
  corners.reserve(box.indices().size());
  for (const std::uint32_t index : box.indices()) {
    corners.emplace_back(box.positions()[index] * size);
  }
  return corners;
}

std::shared_ptr<btCollisionShape> make_capsule_collider(const DVec3& half) {
  const double longest = std::max({half.x, half.y, half.z});
  const double radius = half.x + half.y + half.z - longest - std::min({half.x, half.y, half.z});
  const double height = 2 * (longest - radius);
  if (half.y == longest) return std::make_shared<btCapsuleShape>(radius, height);
  if (half.x == longest) return std::make_shared<btCapsuleShapeX>(radius, height);
  return std::make_shared<btCapsuleShapeZ>(radius, height);
}

std::shared_ptr<btCollisionShape> make_collider(std::span<const DVec3> corners, const DVec3& half,
                                                BodyShape shape, bool moves) {
  // Bullet's own 4 cm would keep a small thing off the ground.
  const double margin = std::min(0.01 * glm::length(half), 0.04);
  if (shape == BodyShape::box) {
    return std::make_shared<btBoxShape>(to_bullet(glm::max(half, margin)));
  }
  if (shape == BodyShape::sphere) {
    return std::make_shared<btSphereShape>(std::max({half.x, half.y, half.z}));
  }
  if (shape == BodyShape::capsule) return make_capsule_collider(half);
  if (shape == BodyShape::convex_hull) {
    auto hull = std::make_shared<btConvexHullShape>();
    for (const DVec3& corner : corners) hull->addPoint(to_bullet(corner), false);
    hull->optimizeConvexHull();
    hull->setMargin(margin);
    hull->recalcLocalAabb();
    return hull;
  }
  auto triangles = std::make_unique<btTriangleMesh>();
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    triangles->addTriangle(to_bullet(corners[i]), to_bullet(corners[i + 1]),
                           to_bullet(corners[i + 2]));
  }
  if (moves) return std::make_shared<MovingMeshShape>(std::move(triangles), margin);
  return std::make_shared<StaticMeshShape>(std::move(triangles));
}

}  // namespace

Shape Shapes::get(const RigidBody& body, const Vec3& node_scale) {
  std::optional<Model> model;
  Vec3 scale = node_scale;
  if (body.model.empty()) {
    if (!glm::all(glm::greaterThan(body.size, Vec3(0))) || !(glm::length(body.size) < 1e9f)) {
      fail("size must be above 0 and finite along each axis");
    }
    scale *= body.size;
  } else {
    model = models_->get(body.model);
  }
  const bool moves = body.shape == BodyShape::concave_mesh && body.kind == BodyKind::dynamic;
  const Key key = {
      model ? &ModelData::of(*model) : nullptr, body.shape, moves, {scale.x, scale.y, scale.z}};
  if (const auto found = shapes_.find(key); found != shapes_.end()) return found->second;

  std::vector<DVec3> corners = model ? corners_of(*model, scale) : corners_of_box(scale);
  Box box;
  for (const DVec3& corner : corners) box.include(corner);
  if (box.empty() || box.size() == DVec3(0)) {
    fail("{}: it has no triangles of any size", model ? body.model.string() : "its box");
  }
  for (DVec3& corner : corners) corner -= box.center();
  return shapes_
      .emplace(key, Shape{model, make_collider(corners, box.size() / 2.0, body.shape, moves),
                          box.center()})
      .first->second;
}

void Shapes::drop_unused() {
  std::erase_if(shapes_, [](const auto& entry) { return entry.second.collider.use_count() == 1; });
}

}  // namespace spinney::physics
