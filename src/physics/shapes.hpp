#pragma once

#include <map>

#include "physics/bullet.hpp"

namespace spinney::physics {

struct Shape {
  std::optional<Model> model;  ///< It keeps the address that names it from being used again.
  std::shared_ptr<btCollisionShape> collider;
  DVec3 center;  ///< In its node's space, after the scale.
};

/// One copy of each shape, for as long as a body has it.
class Shapes {
 public:
  explicit Shapes(std::shared_ptr<ModelPool> models) : models_(std::move(models)) {}

  [[nodiscard]] Shape get(const RigidBody& body, const Vec3& scale);
  void drop_unused();
  [[nodiscard]] std::size_t count() const { return shapes_.size(); }

 private:
  /// A concave mesh that moves is another shape than one that does not.
  using Key = std::tuple<const void*, BodyShape, bool, std::array<float, 3>>;

  std::shared_ptr<ModelPool> models_;
  std::map<Key, Shape> shapes_;
};

}  // namespace spinney::physics
