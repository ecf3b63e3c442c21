#include "physics/dropped_object.hpp"

#include "core/affine.hpp"
#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/random.hpp"

namespace spinney::physics {
namespace {

/// Negative if the matrix mirrors, so that what is left of it is a rotation.
double even_scale_of(const glm::dmat3& linear) {
  const double scale = std::cbrt(glm::determinant(linear));
  const glm::dmat3 error = glm::transpose(linear) * linear / (scale * scale) - glm::dmat3(1);
  if (!(glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 1e-3)) {
    fail("its parent is scaled unevenly, so turning it would change its shape");
  }
  return scale;
}

std::uint64_t with_part(std::uint64_t key, const PlacedPart& placed) {
  for (const std::uint64_t word :
       {placed.part.geometry->version, std::uint64_t{placed.part.meshlets.first},
        std::uint64_t{placed.part.meshlets.count},
        digest_of(std::as_bytes(std::span(&placed.matrix, 1))),
        digest_of(std::as_bytes(placed.pose.weights)),
        digest_of(std::as_bytes(placed.pose.joints))}) {
    key = scrambled(scrambled(key) + word);
  }
  return key;
}

}  // namespace

DroppedObject::DroppedObject(const Scene& scene, const Assets& assets, Entity entity,
                             BodyShape shape, ShapeStore& store)
    : entity_(entity), transform_(scene.transform(entity)) {
  if (const Entity parent = scene.parent(entity)) parent_ = scene.world_matrix(parent);
  const double parent_scale = even_scale_of(glm::dmat3(parent_));
  parent_rotation_ = glm::normalize(glm::quat_cast(glm::dmat3(parent_) / parent_scale));
  const Vec3 stretch = glm::abs(transform_.scale);
  const float largest = std::max({stretch.x, stretch.y, stretch.z});
  if (largest == 0) fail("it has no triangles of any size");
  scale_ = std::abs(parent_scale) * largest;
  form_from_node_ =
      to_matrix({.scale = transform_.scale / (parent_scale < 0 ? -largest : largest)});
  const glm::dquat turn = parent_rotation_ * glm::normalize(glm::dquat(transform_.rotation));
  pose_ = btTransform({turn.x, turn.y, turn.z, turn.w},
                      to_bullet(transform_point(parent_, transform_.translation)));

  const auto make = [&] {
    std::vector<Face> faces;
    LastPose last;
    for_each_part(scene, assets, [&](const PlacedPart& part) { part.add_faces_to(faces, last); });
    return form_of(std::move(faces), shape);
  };
  if (shape == BodyShape::concave_mesh) {
    form_ = std::make_shared<Form>(make());  // It has no bound on its size, so it is not kept.
    return;
  }
  auto key = static_cast<std::uint64_t>(shape);
  for_each_part(scene, assets, [&](const PlacedPart& part) { key = with_part(key, part); });
  form_ = store.get(key, make);
}

// Not through world space, whose rounding would give each pose a key of its own.
DAffine DroppedObject::form_from(const Scene& scene, Entity node) const {
  DAffine matrix(1);
  for (; node && node != entity_; node = scene.parent(node)) {
    matrix = compose(to_matrix(scene.transform(node)), matrix);
  }
  // A joint may be anywhere in the scene.
  if (!node) matrix = compose(pseudo_inverse(scene.world_matrix(entity_)), matrix);
  return compose(form_from_node_, matrix);
}

void DroppedObject::for_each_part(const Scene& scene, const Assets& assets,
                                  FunctionRef<void(const PlacedPart&)> visit) const {
  const SceneData& data = SceneData::of(scene);
  std::vector<glm::mat4> joints;
  data.for_each_drawn_mesh(all_layers, {&entity_, 1}, [&](std::uint32_t mesh) {
    const Entity node = data.meshes[mesh].node;
    const auto place = [&](MeshPart& part) {
      part.matrix = form_from(scene, node);
      if (part.pose.joints.empty()) return;
      const Skeletal& skeletal = *scene.skeletal(node);
      const auto form_from_joint = [&](std::size_t joint) {
        return form_from(scene, skeletal.joints[joint]);
      };
      part.matrix = pose_joints(*part.geometry, form_from_joint, skeletal.inverse_binds,
                                part.block != nullptr ? &part.matrix : nullptr, joints);
      part.pose.joints = joints;
    };
    for_each_placed_part(data, assets, mesh, place, visit);
  });
}

Transform DroppedObject::transform_for(const btTransform& pose) const {
  const btQuaternion turn = pose.getRotation();
  return {inverse_transform_point(parent_, from_bullet(pose.getOrigin())),
          glm::conjugate(parent_rotation_) * glm::dquat(turn.w(), turn.x(), turn.y(), turn.z()),
          transform_.scale};
}

}  // namespace spinney::physics
