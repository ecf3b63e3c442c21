#pragma once

#include "physics/bullet.hpp"
#include "physics/scene_faces.hpp"
#include "physics/shape_store.hpp"

namespace spinney::physics {

/// A node as a rigid thing. Its form leaves out its pose and its overall scale, so that one form
/// serves every copy of a model.
class DroppedObject {
 public:
  /// Throws if it has no triangles, or cannot be turned without changing its shape.
  DroppedObject(const Scene& scene, const Assets& assets, Entity entity, BodyShape shape,
                ShapeStore& store);

  [[nodiscard]] Entity entity() const { return entity_; }
  [[nodiscard]] const Form& form() const { return *form_; }
  /// Metres in a unit of the form.
  [[nodiscard]] double scale() const { return scale_; }
  /// The diagonal of its box, in metres.
  [[nodiscard]] double size() const { return scale_ * glm::length(form_->box.size()); }
  /// In world space, before the fall.
  [[nodiscard]] const btTransform& pose() const { return pose_; }
  /// What gives the node this pose in world space.
  [[nodiscard]] Transform transform_for(const btTransform& pose) const;

 private:
  [[nodiscard]] DAffine form_from(const Scene& scene, Entity node) const;
  void for_each_part(const Scene& scene, const Assets& assets,
                     FunctionRef<void(const PlacedPart&)> visit) const;

  Entity entity_;
  Transform transform_;
  DAffine parent_{1};
  glm::dquat parent_rotation_{1, 0, 0, 0};
  DAffine form_from_node_{1};
  double scale_ = 1;
  btTransform pose_;
  std::shared_ptr<const Form> form_;
};

}  // namespace spinney::physics
