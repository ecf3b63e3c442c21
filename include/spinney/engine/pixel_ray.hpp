#pragma once

#include "spinney/core/image.hpp"
#include "spinney/render/viewpoint.hpp"
#include "spinney/scene/raycast.hpp"

namespace spinney {

/// The ray from the camera through the centre of the pixel in column `x` and row `y` of a picture
/// of this size. Fractions lie between centres. The direction is a unit vector.
[[nodiscard]] Ray ray_through(const Viewpoint& viewpoint, Size size, double x, double y);

}  // namespace spinney
