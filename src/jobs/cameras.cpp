#include <algorithm>
#include <cmath>

#include "assets/lenses.hpp"
#include "engine/viewpoint.hpp"
#include "jobs/steps.hpp"

namespace spinney {
namespace {

/// By its own name or its node's. Several nodes can share one of the file's cameras.
Entity camera_named(const Scene& scene, Entity root, std::string_view name) {
  std::vector<Entity> nodes = {root};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const Entity child : scene.children(nodes[i])) {
      if (scene.camera(child) != nullptr &&
          (scene.name(child) == name || scene.name(nodes[i]) == name)) {
        return child;
      }
      nodes.push_back(child);
    }
  }
  return {};
}

Entity find_camera(const RenderJob& job, const Subject& subject, const std::string& wanted) {
  std::string listed;
  for (std::size_t i = 0; i < subject.instance.cameras.size(); ++i) {
    const Entity entity = subject.instance.cameras[i];
    if (entity && wanted == std::to_string(i)) return entity;
    listed += fmt::format("{}{} \"{}\"{}", i == 0 ? "" : ", ", i, subject.camera_name(i),
                          entity ? "" : " (on no node of the scene)");
  }
  if (const Entity named = camera_named(subject.scene, subject.instance.root, wanted)) return named;
  fail("{}: there is no camera \"{}\"; the file has {}", subject_name(job), wanted,
       listed.empty() ? "none" : listed);
}

}  // namespace

std::optional<std::size_t> world_camera_of(const RenderJob& job, const Subject& subject) {
  const JobCamera& wanted = job.camera;
  const std::vector<Entity>& cameras = subject.world.cameras;
  if (cameras.empty() || wanted.orbit || wanted.eye || wanted.pose || wanted.radius ||
      wanted.projection == Projection::orthographic) {
    return std::nullopt;
  }
  if (!wanted.name) return 0;
  const auto named = std::ranges::find(cameras, find_camera(job, subject, *wanted.name));
  if (named == cameras.end()) return std::nullopt;
  return static_cast<std::size_t>(named - cameras.begin());
}

CameraChoice camera_for(const RenderJob& job, const Subject& subject, Size size,
                        const DVec3& center) {
  const JobCamera& wanted = job.camera;
  const bool is_orthographic = wanted.projection == Projection::orthographic;
  if (wanted.name) return find_camera(job, subject, *wanted.name);
  if (subject.setting && world_camera_of(job, subject)) {
    const WorldCamera& first = subject.setting->cameras[0];
    const Waypoint place = waypoint_at(first, subject.time());
    return Viewpoint{look_at(place.eye, place.target),
                     {Perspective{wanted.fov.value_or(first.vertical_fov)}}};
  }

  Orbit orbit = wanted.orbit.value_or(Orbit{});
  orbit.vertical_fov = wanted.fov.value_or(orbit.vertical_fov);
  if (!wanted.pose && !wanted.eye) {
    if (wanted.target) orbit.target = wanted.target;
    if (wanted.radius) orbit.radius = wanted.radius;
    orbit.is_orthographic |= is_orthographic;
    return orbit;
  }

  const DVec3 target = wanted.target.value_or(center);
  if (target == wanted.eye) {
    if (wanted.projection == Projection::panorama) return Viewpoint{{.translation = target}};
    fail("`camera.eye` is at the model's centre, so it needs a `camera.target`");
  }
  Camera camera{.lens = Perspective{orbit.vertical_fov}};
  if (wanted.intrinsics) camera.lens = *wanted.intrinsics;
  const Intrinsics lens = opencv_intrinsics(camera, size);
  Viewpoint viewpoint = wanted.pose ? from_opencv(lens, *wanted.pose)
                                    : Viewpoint{look_at(*wanted.eye, target), camera};
  if (is_orthographic && wanted.intrinsics) {
    return orthographic_viewpoint(viewpoint.pose, lens, size);
  }
  if (is_orthographic) {
    const double distance = glm::distance(viewpoint.pose.translation, target);
    viewpoint.camera.lens = Orthographic{meters(distance * size.height / lens.fy)};
  }
  return viewpoint;
}

Viewpoint with_lens(const JobCamera& camera, Viewpoint viewpoint, Size size) {
  if (camera.projection == Projection::panorama) viewpoint.camera.lens = Panorama();
  if (camera.distortion.terms.empty()) return viewpoint;
  if (std::holds_alternative<Orthographic>(viewpoint.camera.lens)) {
    fail("`camera.distortion`: the camera is orthographic");
  }
  Intrinsics lens = opencv_intrinsics(viewpoint.camera, size);
  if (camera.distortion.is_fisheye && !camera.intrinsics) {
    // So that it has the same vertical field of view, but for its terms.
    lens.fx = lens.fy = size.height / 2.0 / std::atan(size.height / 2.0 / lens.fy);
  }
  viewpoint.camera.lens = opencv_camera(lens, camera.distortion).lens;
  return viewpoint;
}

void take_camera(const NerfFrame& frame, RenderJob& job) {
  const Camera& own = frame.viewpoint.camera;
  const std::span<const double> terms = distortion_of(own);
  job.size = frame.size;
  job.camera = {
      .pose = opencv_pose(frame.viewpoint),
      .intrinsics = opencv_intrinsics(own, frame.size),
      .distortion = {{terms.begin(), terms.end()}, std::holds_alternative<Fisheye>(own.lens)},
      .aperture = job.camera.aperture,
      .focus = job.camera.focus};
  if (std::holds_alternative<Orthographic>(own.lens)) {
    job.camera.projection = Projection::orthographic;
  }
  if (std::holds_alternative<Panorama>(own.lens)) job.camera.projection = Projection::panorama;
}

std::string Subject::camera_name(std::size_t index) const {
  const Entity entity = instance.cameras[index];
  if (!model) return std::string(scene.name(entity));
  const std::string& own = model->cameras()[index].name;
  return own.empty() && entity ? std::string(scene.name(scene.parent(entity))) : own;
}

}  // namespace spinney
