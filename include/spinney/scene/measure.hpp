#pragma once

#include <cstdint>

#include "spinney/scene/scene.hpp"

namespace spinney {

/// The tight box, in world space, around every vertex that is drawn on any layer.
[[nodiscard]] Box bounds(const Scene& scene, const Assets& assets);

/// Counts every drawn copy.
[[nodiscard]] std::uint64_t triangle_count(const Scene& scene, const Assets& assets);

}  // namespace spinney
