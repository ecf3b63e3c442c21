#include "render/list/view.hpp"

#include <algorithm>
#include <cmath>

#include "assets/lenses.hpp"
#include "core/affine.hpp"

namespace spinney {

View make_view(const Viewpoint& viewpoint, Size size, double scene_reach, double largest_object) {
  const Camera& camera = viewpoint.camera;
  View view;
  view.eye = viewpoint.pose.translation;
  view.view_from_world =
      glm::transpose(glm::dmat3(to_matrix({.rotation = viewpoint.pose.rotation})));
  view.principal = glm::dvec2(size.width, size.height) / 2.0;
  if (const auto* perspective = std::get_if<Perspective>(&camera.lens)) {
    view.focal =
        glm::dvec2(view.principal.y / std::tan(perspective->vertical_fov.in_radians() / 2));
  } else if (std::holds_alternative<Panorama>(camera.lens)) {
    view.focal = view.principal / glm::dvec2(pi, pi / 2);
  } else if (const Intrinsics* intrinsics = intrinsics_of(camera)) {
    view.focal = {intrinsics->fx, intrinsics->fy};
    view.principal = {intrinsics->cx + 0.5, intrinsics->cy + 0.5};
  } else {
    view.is_orthographic = true;
    view.focal = glm::dvec2(size.height / std::get<Orthographic>(camera.lens).height.in_meters());
  }

  // Reversed float depth loses nothing to a close near plane. The limit is in clipping, whose
  // doubles must keep six digits at the plane after starting from a triangle's farthest vertex.
  constexpr double nearest_share = 1e-10;
  constexpr double nearest_ever = 1e-30;
  view.far = camera.far_plane ? camera.far_plane->in_meters() : 2 * scene_reach;
  if (camera.near_plane) {
    view.near = camera.near_plane->in_meters();
  } else if (!view.is_orthographic) {
    view.near = nearest_share * std::min({scene_reach, largest_object, view.far});
  }
  if (!view.is_orthographic) view.near = std::max(view.near, nearest_ever);
  view.far = std::max(view.far, view.near);
  return view;
}

}  // namespace spinney
