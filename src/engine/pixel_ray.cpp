#include "spinney/engine/pixel_ray.hpp"

#include "core/fail.hpp"
#include "engine/camera_model.hpp"
#include "engine/viewpoint.hpp"

namespace spinney {

Ray ray_through(const Viewpoint& viewpoint, Size size, double x, double y) {
  with_place("ray_through", [&] { check_viewpoint(viewpoint, size); });
  const std::optional<Ray> ray = CameraModel(viewpoint, size).ray_through({x, y});
  if (!ray) fail("ray_through: no ray reaches ({}, {}) through this lens", x, y);
  return {viewpoint.pose.translation + ray->origin, glm::normalize(ray->direction)};
}

std::optional<glm::dvec2> pixel_of(const Viewpoint& viewpoint, Size size, const DVec3& point) {
  with_place("pixel_of", [&] { check_viewpoint(viewpoint, size); });
  return CameraModel(viewpoint, size).project(point - viewpoint.pose.translation);
}

}  // namespace spinney
