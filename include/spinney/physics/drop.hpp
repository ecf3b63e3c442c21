#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "spinney/core/progress.hpp"
#include "spinney/physics/physics.hpp"
#include "spinney/scene/scene.hpp"

// Link spinney::physics for these.

namespace spinney {

namespace detail {
class ShapeStore;
}

/// Keeps the shapes that `drop` works out, for later calls with the same geometries in any scene.
/// It never changes a result, and keeps no geometry alive. Any number of threads may share one.
class ShapeCache {
 public:
  /// Past this, the shape that has been unused for longest is forgotten.
  static constexpr std::size_t max_size = 256;

  ShapeCache();
  ShapeCache(ShapeCache&& other) noexcept;  ///< `other` then keeps nothing.
  ShapeCache& operator=(ShapeCache&& other) noexcept;
  ~ShapeCache();

  [[nodiscard]] std::size_t size() const;

 private:
  friend class detail::ShapeStore;
  std::unique_ptr<detail::ShapeStore> store_;
};

/// Places and directions are in world space.
struct DropOptions {
  std::uint64_t seed = 0;
  DVec3 up{0, 1, 0};  ///< Against gravity. Of any length but zero.
  /// An endless plane at this height along `up`. There is none if it is empty.
  std::optional<Length> floor = Length();
  /// First gives each object a random rotation and a place above `center`, within `spread`, without
  /// overlaps. Otherwise they fall from where they are.
  bool scatters = true;
  DVec3 center{0};
  /// A radius. Without it, one that suits the objects' sizes and number.
  std::optional<Length> spread{};
  BodyShape shape = BodyShape::compound;
  double friction = 0.6;     ///< From 0 to 10, at every contact.
  Duration max_time = 10_s;  ///< Of simulated time.
  Progress* progress = nullptr;
  ShapeCache* shapes = nullptr;
};

struct DropResult {
  bool has_settled = false;  ///< False if time ran out, or if an object fell past everything.
  Duration time{};           ///< Simulated.
};

/// Lets objects fall until they rest, and changes only their translations and rotations. An
/// object's body is made of the triangles that show on its node and under it, as they are posed
/// now. All else that shows is a fixed obstacle. The same scene and seed give the same bytes.
///
/// Throws for an object that is given twice, is under another, has no triangles or has a parent
/// that is scaled unevenly; for a value out of range; and when it is cancelled. The scene is then
/// as it was.
DropResult drop(Scene& scene, const Assets& assets, std::span<const Entity> objects,
                const DropOptions& options = {});

}  // namespace spinney
