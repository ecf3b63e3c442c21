#pragma once

#include <cstdint>

#include "spinney/scene/scene.hpp"

namespace spinney {

/// Scaling a node or a triangle to nothing is how files hide it: its vertices exist, but nothing
/// shows.
enum class Collapsed : std::uint8_t { counts, is_ignored };

/// The greatest dot(direction, vertex) over the drawn vertices, in world space, or minus infinity
/// if there are none. Bounds and framing are both made of these. It visits only the groups,
/// instances and meshlets whose bounds could hold a better vertex.
[[nodiscard]] double reach(const Scene& scene, const Assets& assets, const DVec3& direction,
                           Layers layers, Collapsed collapsed, Entity root = {});

}  // namespace spinney
