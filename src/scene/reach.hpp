#pragma once

#include <cstdint>

#include "spinney/scene/scene.hpp"

namespace spinney {

enum class Vertices : std::uint8_t {
  all,
  /// Without hidden instances, and nodes or triangles that are scaled to nothing, which is how
  /// files hide them. Every level of detail counts, since the camera that is being sought will
  /// choose among them.
  that_show,
};

/// Which vertices of what is shown are measured.
struct Measured {
  Vertices vertices = Vertices::all;
  Layers layers = all_layers;
  std::span<const Entity> roots{};  ///< If there are any, only they and what is under them.
};

/// The greatest dot(direction, vertex), in world space, or minus infinity if there is no vertex.
/// Bounds and framing are both made of these. It visits only the groups, instances and meshlets
/// whose bounds could hold a better vertex.
[[nodiscard]] double reach(const Scene& scene, const Assets& assets, const DVec3& direction,
                           const Measured& measured);

[[nodiscard]] Box box_around(const Scene& scene, const Assets& assets, const Measured& measured);

}  // namespace spinney
