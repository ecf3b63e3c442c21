#include "physics/obstacles.hpp"

#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

#include "core/volume.hpp"

namespace spinney::physics {
namespace {

Box box_of_part(const PlacedPart& placed) {
  const LocalBounds& bounds = placed.part.bounds;
  return Volume::of(placed.matrix, bounds.center, bounds.half_size).box();
}

struct OverlapTest : btCollisionWorld::ContactResultCallback {
  bool overlaps = false;

  btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper*, int, int,
                           const btCollisionObjectWrapper*, int, int) override {
    overlaps |= point.getDistance() < 0;
    return 0;
  }
};

}  // namespace

Obstacles::Obstacles(btDynamicsWorld& world, Scene& scene, const Assets& assets,
                     std::span<const Entity> moving, const DAffine& simulation_from_world,
                     const DVec3& up, std::optional<double> floor)
    : world_(world),
      scene_(scene),
      assets_(assets),
      simulation_from_world_(simulation_from_world),
      up_(up),
      floor_(floor),
      land_(world, simulation_from_world, HiddenFields::are_skipped) {
  if (floor) {
    solids_.emplace_back(world_, Identity{},
                         std::make_shared<btStaticPlaneShape>(to_bullet(up), *floor),
                         btTransform::getIdentity());
  }
  const SceneData& data = SceneData::of(scene);
  std::vector<bool> moves(data.meshes.size());
  data.for_each_drawn_mesh(all_layers, moving, [&](std::uint32_t mesh) { moves[mesh] = true; });
  data.for_each_drawn_mesh(all_layers, {}, [&](std::uint32_t mesh) {
    if (moves[mesh]) return;
    Box box;
    for_each_part(mesh, [&](const PlacedPart& part) { box = joined(box, box_of_part(part)); });
    meshes_.push_back({mesh, box});
    all_meshes_ = joined(all_meshes_, box);
  });
}

void Obstacles::for_each_part(std::uint32_t mesh,
                              FunctionRef<void(const PlacedPart&)> visit) const {
  const auto place = [&](MeshPart& part) {
    part.matrix = compose(simulation_from_world_, part.matrix);
  };
  for_each_placed_part(SceneData::of(scene_), assets_, mesh, place, visit);
}

void Obstacles::add_solids(std::span<const Face> faces) {
  constexpr std::size_t max_faces = 1 << 20;  // Bullet's tree has 21 bits for a triangle's number.
  for (std::size_t first = 0; first < faces.size(); first += max_faces) {
    auto triangles = std::make_unique<btTriangleMesh>();
    for (const Face& face : faces.subspan(first, std::min(max_faces, faces.size() - first))) {
      triangles->addTriangle(to_bullet(face[0]), to_bullet(face[1]), to_bullet(face[2]));
    }
    solids_.emplace_back(world_, Identity{},
                         std::make_shared<StaticMeshShape>(std::move(triangles)),
                         btTransform::getIdentity());
  }
}

void Obstacles::cover_meshes(const Box& box) {
  const Box needed = joined(covered_, box);
  if (needed.min == covered_.min && needed.max == covered_.max) return;
  // With room to spare, so that the scene is searched only a few times.
  const Box grown = {needed.min - needed.size() / 4.0, needed.max + needed.size() / 4.0};
  LastPose last;
  for (const Waiting& waiting : meshes_) {
    if (overlap(waiting.box, grown).empty()) continue;
    std::vector<Face> faces;
    for_each_part(waiting.mesh, [&](const PlacedPart& part) {
      const Box own = box_of_part(part);
      if (overlap(own, covered_).empty() && !overlap(own, grown).empty()) {
        part.add_faces_to(faces, last);
      }
    });
    std::erase_if(faces, [](const Face& face) { return area_vector(face) == DVec3(0); });
    add_solids(faces);
  }
  covered_ = grown;
}

void Obstacles::cover(std::span<const Box> reaches) {
  for (const Box& reach : reaches) cover_meshes(reach);
  land_.update(scene_, reaches);
}

double Obstacles::depth_inside(const DVec3& point) {
  if (const std::optional<Land::Footing> footing = land_.footing_of(point)) {
    if (glm::dot(footing->way, footing->up) > 0 && glm::dot(footing->up, up_) > 0.5) {
      return glm::length(footing->way);
    }
  }
  if (all_meshes_.empty()) return 0;
  const Volume all = Volume::of(all_meshes_);
  const double way = glm::dot(all.center - point, up_) + all.extent(up_) + 1;
  if (way <= 0) return 0;
  // From inside, the first face above is seen from behind.
  btCollisionWorld::ClosestRayResultCallback ray(to_bullet(point), to_bullet(point + up_ * way));
  ray.m_flags = btTriangleRaycastCallback::kF_KeepUnflippedNormal;
  world_.rayTest(ray.m_rayFromWorld, ray.m_rayToWorld, ray);
  const bool is_inside = ray.hasHit() && ray.m_hitNormalWorld.dot(to_bullet(up_)) > 0;
  return is_inside ? way * ray.m_closestHitFraction : 0;
}

double Obstacles::clear_height(DVec3 center, double radius) {
  constexpr int max_lifts = 1000;  // A wall may be endless, for all that a drop can tell.
  if (floor_) center += up_ * std::max(0.0, *floor_ + 1.01 * radius - glm::dot(center, up_));
  btSphereShape sphere(radius);
  btCollisionObject probe;
  probe.setCollisionShape(&sphere);
  for (int i = 0; i < max_lifts; ++i) {
    cover(std::array{Box{center - radius, center + radius}});
    probe.getWorldTransform().setOrigin(to_bullet(center));
    OverlapTest test;
    world_.contactTest(&probe, test);
    const double depth = depth_inside(center);
    if (!test.overlaps && depth == 0) break;
    center += up_ * (depth + radius / 2);
  }
  return glm::dot(center, up_);
}

bool Obstacles::is_below_all(double height) const {
  if (floor_) return false;
  Box all = all_meshes_;
  for (int i = 0; i < world_.getNumCollisionObjects(); ++i) {
    const btCollisionObject& object = *world_.getCollisionObjectArray()[i];
    if (!object.isStaticObject()) continue;
    all.include(from_bullet(object.getBroadphaseHandle()->m_aabbMin));
    all.include(from_bullet(object.getBroadphaseHandle()->m_aabbMax));
  }
  return all.empty() || height < glm::dot(all.center(), up_) - Volume::of(all).extent(up_);
}

}  // namespace spinney::physics
