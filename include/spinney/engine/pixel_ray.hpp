#pragma once

#include "spinney/core/image.hpp"
#include "spinney/render/viewpoint.hpp"
#include "spinney/scene/raycast.hpp"

namespace spinney {

/// The ray from the camera through the centre of the pixel in column `x` and row `y` of a picture
/// of this size. Fractions lie between centres. The direction is a unit vector. Throws for
/// a place that no ray reaches, such as beyond a fisheye's circle.
[[nodiscard]] Ray ray_through(const Viewpoint& viewpoint, Size size, double x, double y);

/// The reverse: the column and the row of a point in world space, which may lie outside the
/// picture. Empty where the lens cannot project it, such as behind a pinhole.
[[nodiscard]] std::optional<glm::dvec2> pixel_of(const Viewpoint& viewpoint, Size size,
                                                 const DVec3& point);

// Likewise for many, which is far quicker for a lens that distorts. A pixel that no ray reaches
// gives an empty one.
[[nodiscard]] std::vector<std::optional<Ray>> rays_through(const Viewpoint& viewpoint, Size size,
                                                           std::span<const glm::dvec2> pixels);
[[nodiscard]] std::vector<std::optional<glm::dvec2>> pixels_of(const Viewpoint& viewpoint,
                                                               Size size,
                                                               std::span<const DVec3> points);

}  // namespace spinney
