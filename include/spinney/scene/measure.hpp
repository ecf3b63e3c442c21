#pragma once

#include <cstdint>

#include "spinney/scene/scene.hpp"

namespace spinney {

/// The tight box, in world space, around every vertex that is drawn on any layer: in the whole
/// scene, or on `root` and under it. A batch's hidden instances count too. A field counts by
/// the boxes of its regions, in memory or not.
[[nodiscard]] Box bounds(const Scene& scene, const Assets& assets, Entity root = {});

/// Counts every drawn copy, and a field's ground and stored plants at their finest.
[[nodiscard]] std::uint64_t triangle_count(const Scene& scene, const Assets& assets);

}  // namespace spinney
