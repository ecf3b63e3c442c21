#pragma once

#include <optional>
#include <vector>

#include "scene/reach.hpp"

namespace spinney {

/// How far across the ground the longest shadow of a sun falls, for each metre of height.
[[nodiscard]] double longest_shadow_slope(const Scene& scene, Layers layers);

/// That of the lowest ground from `add_ground` that shows, if any does.
[[nodiscard]] std::optional<double> ground_height(const Scene& scene, Layers layers);

/// As `reach`, but it takes in the shadows that lights cast on level ground at this height.
[[nodiscard]] double reach_with_shadows(const Scene& scene, const Assets& assets,
                                        const DVec3& direction, double ground,
                                        const Measured& measured);

}  // namespace spinney
