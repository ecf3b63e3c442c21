#include "engine/viewpoint.hpp"

#include <algorithm>
#include <array>

#include "assets/checks.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/function_ref.hpp"
#include "core/limits.hpp"

#include "engine/ground_shadows.hpp"
#include "scene/reach.hpp"
#include "spinney/engine/render.hpp"

namespace spinney {
namespace {

/// Two opposite sides of a frustum that touch the scene, where they cross the camera's plane z = 0.
struct Sides {
  double slope;
  double middle;
  double half_gap;
};

/// Where an eye at `z` sees the scene centred between two sides. Those that were slid in at the
/// picture's slope may meet ahead of it, so narrower ones are sought, by false position.
double middle_seen_from(double z, Sides wide, FunctionRef<Sides(double slope)> sides_at) {
  const auto spare = [z](const Sides& sides) { return sides.slope * z - sides.half_gap; };
  const Sides parallel = sides_at(0);
  for (int step = 0; step < 3 && spare(wide) > 0 && spare(parallel) < 0; ++step) {
    wide = sides_at(wide.slope * spare(parallel) / (spare(parallel) - spare(wide)));
  }
  return wide.middle;
}

using Reach = FunctionRef<double(const DVec3&)>;

/// The least distance from the target at which all is in the picture.
double radius_that_holds(const Orbit& orbit, const DVec3& target, const glm::dmat3& axes,
                         const glm::dvec2& slopes, Reach reach_toward) {
  double radius = 0;
  for (const int axis : {0, 1}) {
    for (const double sign : {-1.0, 1.0}) {
      const DVec3 side =
          axes[axis] * (sign / slopes[axis]) + (orbit.is_orthographic ? DVec3(0) : axes[2]);
      radius = std::max(radius, reach_toward(side) - glm::dot(side, target));
    }
  }
  return radius;
}

/// For an orbit with a target or a radius. `nearest` is how far along its z the eye must be.
void aim_at_target(const Orbit& orbit, const glm::dvec2& slopes, double nearest, Reach reach_toward,
                   Viewpoint& viewpoint) {
  const glm::dmat3 axes(to_matrix(viewpoint.pose));
  DVec3 target = orbit.target.value_or(DVec3(0));
  for (int axis = 0; axis < 3 && !orbit.target && std::isfinite(nearest); ++axis) {
    target[axis] = (reach_toward(glm::dmat3(1)[axis]) - reach_toward(-glm::dmat3(1)[axis])) / 2;
  }
  double radius = orbit.radius
                      ? orbit.radius->in_meters()
                      : std::max(radius_that_holds(orbit, target, axes, slopes, reach_toward),
                                 nearest - glm::dot(axes[2], target));
  if (!(radius > 0)) radius = 1;
  viewpoint.pose.translation = target + axes[2] * radius;
  if (orbit.is_orthographic) {
    viewpoint.camera.lens = Orthographic{meters(2 * radius * slopes.y / orbit.fill)};
  }
}

/// `size` is half of the width and the height that must be in the picture.
Orthographic lens_that_holds(const glm::dvec2& size, const Orbit& orbit, Size picture) {
  const double height = 2 * std::max(size.y, size.x * picture.height / picture.width) / orbit.fill;
  return {meters(height > 0 ? height : 1)};
}

/// Slides each of the frustum's four sides inward until it touches a vertex. Each opposite pair
/// then meets in a line, and the eye stands as far back as the farther one.
Viewpoint frame_scene(const Orbit& orbit, Size size, Reach reach_toward) {
  const Quat rotation =
      rotation_about({0, 1, 0}, orbit.azimuth) * rotation_about({1, 0, 0}, -orbit.elevation);
  Viewpoint viewpoint{{.rotation = rotation}, {.lens = Perspective{orbit.vertical_fov}}};
  check_viewpoint(viewpoint, size);
  check_orbit(orbit);
  const glm::dmat3 axes(to_matrix(viewpoint.pose));
  const double front = reach_toward(axes[2]);

  // The least gap keeps the eye off the tip of something long that points at it.
  DVec3 eye(0, 0, front + 0.05 * (front + reach_toward(-axes[2])));
  const double slope_y = orbit.fill * std::tan(orbit.vertical_fov.in_radians() / 2);
  const glm::dvec2 slopes(slope_y * size.width / size.height, slope_y);
  if (orbit.target || orbit.radius) {
    aim_at_target(orbit, slopes, eye.z, reach_toward, viewpoint);
    return viewpoint;
  }
  if (orbit.is_orthographic) viewpoint.camera.lens = Orthographic();
  if (!std::isfinite(front)) return viewpoint;
  const auto sides_at = [&](int axis, double slope) {
    const double high = reach_toward(axes[2] * slope + axes[axis]);
    const double low = reach_toward(axes[2] * slope - axes[axis]);
    return Sides{slope, (high - low) / 2, (high + low) / 2};
  };
  if (orbit.is_orthographic) {
    const Sides across = sides_at(0, 0);
    const Sides up = sides_at(1, 0);
    const Orthographic lens = lens_that_holds({across.half_gap, up.half_gap}, orbit, size);
    const DVec3 place(across.middle, up.middle, eye.z + lens.height.in_meters());
    return {{axes * place, rotation}, {lens}};
  }
  const std::array sides = {sides_at(0, slopes.x), sides_at(1, slopes.y)};
  for (const Sides& pair : sides) eye.z = std::max(eye.z, pair.half_gap / pair.slope);
  // If there is only one point, rounding is all the room that the sides have left.
  const double rounding = 1e-12 * glm::length(DVec3(sides[0].middle, sides[1].middle, front));
  if (eye.z <= front + rounding) eye.z = front + 1;
  eye.x = middle_seen_from(eye.z, sides[0], [&](double slope) { return sides_at(0, slope); });
  eye.y = middle_seen_from(eye.z, sides[1], [&](double slope) { return sides_at(1, slope); });
  viewpoint.pose.translation = axes * eye;
  return viewpoint;
}

Viewpoint viewpoint_of_entity(const Scene& scene, Entity entity) {
  if (!scene.contains(entity)) fail("the camera's entity is not in this scene");
  const Camera* camera = scene.camera(entity);
  if (camera == nullptr) {
    fail("entity {} (\"{}\") has no camera", entity.index(), scene.name(entity));
  }
  return {without_scale(scene.world_matrix(entity)), *camera};
}

}  // namespace

Viewpoint orthographic_viewpoint(Transform pose, const Intrinsics& lens, Size size) {
  if (std::abs(lens.fx - lens.fy) > 1e-6 * lens.fy) {
    fail("an orthographic camera needs square pixels, but fx is {} and fy is {}", lens.fx, lens.fy);
  }
  const DVec3 aside((size.width - 1) / 2.0 - lens.cx, lens.cy - (size.height - 1) / 2.0, 0);
  pose.translation += glm::dmat3(to_matrix({.rotation = pose.rotation})) * aside / lens.fy;
  return {pose, {Orthographic{meters(size.height / lens.fy)}}};
}

void check_orbit(const Orbit& orbit) {
  if (!std::isfinite(orbit.fill) || orbit.fill <= 0) {
    fail("fill is {}, but must be finite and above 0", orbit.fill);
  }
  const double radius = orbit.radius.value_or(1_m).in_meters();
  if (!std::isfinite(radius) || radius <= 0) {
    fail("the radius is {} m, but must be finite and above 0", radius);
  }
  if (!is_finite(orbit.target.value_or(DVec3(0)))) fail("the orbit's target is not finite");
}

void check_viewpoint(const Viewpoint& viewpoint, Size size) {
  limits::checked_picture_size(size.width, size.height);
  check_transform(viewpoint.pose);
  check_camera(viewpoint.camera);
}

Viewpoint find_viewpoint(const Scene& scene, const Assets& assets, const CameraChoice& camera,
                         Size size, Layers layers, bool shadows, std::span<const Entity> roots) {
  if (std::holds_alternative<ActiveCamera>(camera)) {
    const Entity active = scene.active_camera();
    return find_viewpoint(scene, assets, active ? CameraChoice(active) : Orbit(), size, layers,
                          shadows, roots);
  }
  Viewpoint viewpoint;
  if (const auto* orbit = std::get_if<Orbit>(&camera)) {
    const Measured shown = {Vertices::that_show, layers, roots};
    const std::optional<double> ground = shadows ? ground_height(scene, layers) : std::nullopt;
    viewpoint = frame_scene(*orbit, size, [&](const DVec3& direction) {
      return ground ? reach_with_shadows(scene, assets, direction, *ground, shown)
                    : reach(scene, assets, direction, shown);
    });
  } else if (const auto* entity = std::get_if<Entity>(&camera)) {
    viewpoint = viewpoint_of_entity(scene, *entity);
  } else {
    viewpoint = std::get<Viewpoint>(camera);
  }
  check_viewpoint(viewpoint, size);
  return viewpoint;
}

Viewpoint viewpoint_of(const Scene& scene, const Assets& assets, const RenderOptions& options) {
  return with_place("render", [&] {
    return find_viewpoint(scene, assets, options.camera, options.size, options.layers,
                          options.shadows);
  });
}

Viewpoint viewpoint_of_motion(Scene& scene, const Assets& assets, const Orbit& orbit,
                              const Motion& motion) {
  const Measured shown = {Vertices::that_show, motion.layers};
  std::optional<double> ground;
  const auto reach_in_any_pose = [&](const DVec3& direction) {
    double most = -std::numeric_limits<double>::infinity();
    for (std::size_t pose = 0; pose < motion.pose_count; ++pose) {
      motion.set_pose(pose);
      scene.update();
      most = std::max(most, ground ? reach_with_shadows(scene, assets, direction, *ground, shown)
                                   : reach(scene, assets, direction, shown));
    }
    return most;
  };
  return with_place("viewpoint_of_motion", [&] {
    if (motion.frames_shadows) ground = -reach_in_any_pose({0, -1, 0});
    return frame_scene(orbit, motion.size, reach_in_any_pose);
  });
}

}  // namespace spinney
