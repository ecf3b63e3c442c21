#include "spinney/engine/pixel_ray.hpp"

#include "core/fail.hpp"
#include "engine/camera_model.hpp"
#include "engine/viewpoint.hpp"

namespace spinney {

std::vector<std::optional<Ray>> rays_through(const Viewpoint& viewpoint, Size size,
                                             std::span<const glm::dvec2> pixels) {
  with_place("ray_through", [&] { check_viewpoint(viewpoint, size); });
  const CameraModel camera(viewpoint, size);
  std::vector<std::optional<Ray>> rays(pixels.size());
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if (const std::optional<Ray> ray = camera.ray_through(pixels[i])) {
      rays[i] = {camera.eye() + ray->origin, glm::normalize(ray->direction)};
    }
  }
  return rays;
}

std::vector<std::optional<glm::dvec2>> pixels_of(const Viewpoint& viewpoint, Size size,
                                                 std::span<const DVec3> points) {
  with_place("pixel_of", [&] { check_viewpoint(viewpoint, size); });
  const CameraModel camera(viewpoint, size);
  std::vector<std::optional<glm::dvec2>> pixels(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    pixels[i] = camera.project(points[i] - camera.eye());
  }
  return pixels;
}

Ray ray_through(const Viewpoint& viewpoint, Size size, double x, double y) {
  const std::optional<Ray> ray = rays_through(viewpoint, size, std::array{glm::dvec2(x, y)})[0];
  if (!ray) fail("ray_through: no ray reaches ({}, {}) through this lens", x, y);
  return *ray;
}

std::optional<glm::dvec2> pixel_of(const Viewpoint& viewpoint, Size size, const DVec3& point) {
  return pixels_of(viewpoint, size, {&point, 1})[0];
}

}  // namespace spinney
