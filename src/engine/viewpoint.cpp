#include <algorithm>

#include "assets/checks.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "scene/reach.hpp"
#include "spinney/engine/render.hpp"

namespace spinney {
namespace {

/// How much of the picture's width or height a framed scene takes.
constexpr double framed_share = 0.9;

/// Slides each of the frustum's four sides inward until it touches a vertex. Each opposite pair
/// then meets in a line, and the eye stands on the one farther back, across from the other.
Viewpoint frame_scene(const Scene& scene, const Assets& assets, const Orbit& orbit, Size size) {
  const Quat rotation =
      rotation_about({0, 1, 0}, orbit.azimuth) * rotation_about({1, 0, 0}, -orbit.elevation);
  Viewpoint viewpoint{{.rotation = rotation}, {.lens = Perspective{orbit.vertical_fov}}};
  check_transform(viewpoint.pose);
  check_camera(viewpoint.camera);
  const glm::dmat3 axes(to_matrix(viewpoint.pose));
  const auto reach_toward = [&](const DVec3& direction) {
    return reach(scene, assets, direction, Collapsed::is_ignored);
  };
  const double front = reach_toward(axes[2]);
  if (!std::isfinite(front)) return viewpoint;

  // The least gap keeps the eye off the tip of something long that points at it.
  DVec3 eye(0, 0, front + 0.05 * (front + reach_toward(-axes[2])));
  const double slope_y = framed_share * std::tan(orbit.vertical_fov.in_radians() / 2);
  const glm::dvec2 slopes(slope_y * size.width / size.height, slope_y);
  for (int axis = 0; axis < 2; ++axis) {
    const double high = reach_toward(axes[2] * slopes[axis] + axes[axis]);
    const double low = reach_toward(axes[2] * slopes[axis] - axes[axis]);
    eye[axis] = (high - low) / 2;
    eye.z = std::max(eye.z, (high + low) / (2 * slopes[axis]));
  }
  viewpoint.pose.translation = axes * eye;
  return viewpoint;
}

Viewpoint unchecked_viewpoint(const Scene& scene, const Assets& assets,
                              const RenderOptions& options) {
  if (const auto* orbit = std::get_if<Orbit>(&options.camera))
    return frame_scene(scene, assets, *orbit, options.size);
  if (const auto* given = std::get_if<Viewpoint>(&options.camera)) return *given;
  const Entity entity = std::get<Entity>(options.camera);
  if (!scene.contains(entity)) fail("the camera's entity is not in this scene");
  const Camera* camera = scene.camera(entity);
  if (camera == nullptr)
    fail("entity {} (\"{}\") has no camera", entity.index(), scene.name(entity));
  return {without_scale(scene.world_matrix(entity)), *camera};
}

}  // namespace

Viewpoint viewpoint_of(const Scene& scene, const Assets& assets, const RenderOptions& options) {
  return with_place("render", [&] {
    limits::checked_picture_size(options.size.width, options.size.height);
    const Viewpoint viewpoint = unchecked_viewpoint(scene, assets, options);
    check_transform(viewpoint.pose);
    check_camera(viewpoint.camera);
    return viewpoint;
  });
}

}  // namespace spinney
