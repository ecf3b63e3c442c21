#pragma once

#include <map>

#include "physics/collider.hpp"

namespace spinney::physics {

/// Tells a body's `source` from any other that is alive. Null if it has none.
[[nodiscard]] const void* address_of(const BodySource& source);

/// One copy of each shape, for as long as a body has it.
class Shapes {
 public:
  explicit Shapes(std::shared_ptr<ModelPool> models) : models_(std::move(models)) {}

  [[nodiscard]] Collider get(const RigidBody& body, const Vec3& scale);
  void drop_unused();
  [[nodiscard]] std::size_t count() const { return shapes_.size(); }

 private:
  /// The source, the shape, whether that is a concave mesh that moves, the scale, and any centre of
  /// mass that was given.
  using Key = std::tuple<const void*, BodyShape, bool, std::array<float, 3>,
                         std::optional<std::array<double, 3>>>;

  struct Entry {
    BodySource source;  ///< It keeps the address that names it from being used again.
    Collider collider;
  };

  std::shared_ptr<ModelPool> models_;
  std::map<Key, Entry> shapes_;
};

}  // namespace spinney::physics
