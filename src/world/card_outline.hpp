#pragma once

#include <vector>

#include "spinney/core/image.hpp"
#include "spinney/core/math.hpp"

// Convex polygons for an impostor's cards, in texels, and counter-clockwise as they are seen.

namespace spinney::world {

using Outline = std::vector<glm::dvec2>;

/// A trapezium round all that has any alpha. It is tight, since every fragment takes an alpha test.
[[nodiscard]] Outline outline_around(const Raster<float>& alphas);

/// A triangle or a hexagon that covers as much as the alphas do.
[[nodiscard]] Outline outline_like(const Raster<float>& alphas);

}  // namespace spinney::world
