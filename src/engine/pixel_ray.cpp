#include "spinney/engine/pixel_ray.hpp"

#include "core/fail.hpp"
#include "engine/viewpoint.hpp"
#include "render/list/view.hpp"

namespace spinney {

Ray ray_through(const Viewpoint& viewpoint, Size size, double x, double y) {
  with_place("ray_through", [&] { check_viewpoint(viewpoint, size); });
  const View view = make_view(viewpoint, size, 1);
  const glm::dmat3 world_from_view = glm::transpose(view.view_from_world);
  const glm::dvec2 offset = (glm::dvec2(x, y) + 0.5 - view.principal) / view.focal;
  const DVec3 across = world_from_view * DVec3(offset.x, -offset.y, 0);
  if (view.is_orthographic) return {view.eye + across, -world_from_view[2]};
  return {view.eye, glm::normalize(across - world_from_view[2])};
}

}  // namespace spinney
