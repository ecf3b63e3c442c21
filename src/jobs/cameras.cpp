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

CameraChoice camera_for(const RenderJob& job, const Subject& subject, Size size,
                        const DVec3& center) {
  const JobCamera& wanted = job.camera;
  if (wanted.name) return find_camera(job, subject, *wanted.name);
  if (subject.setting && !subject.setting->cameras.empty() && !wanted.orbit && !wanted.eye &&
      !wanted.pose) {
    const WorldCamera& first = subject.setting->cameras[0];
    return Viewpoint{look_at(first.eye, first.target),
                     {Perspective{wanted.fov.value_or(first.vertical_fov)}}};
  }

  Orbit orbit = wanted.orbit.value_or(Orbit{});
  orbit.vertical_fov = wanted.fov.value_or(orbit.vertical_fov);
  Camera camera{.lens = Perspective{orbit.vertical_fov}};
  if (wanted.intrinsics) camera.lens = *wanted.intrinsics;
  if (wanted.pose) {
    return from_opencv(opencv_intrinsics(camera, size), *wanted.pose);
  }
  if (!wanted.eye) return orbit;
  if (wanted.target) return Viewpoint{look_at(*wanted.eye, *wanted.target), camera};
  if (center == *wanted.eye) {
    fail("`camera.eye` is at the model's centre, so it needs a `camera.target`");
  }
  return Viewpoint{look_at(*wanted.eye, center), camera};
}

std::string Subject::camera_name(std::size_t index) const {
  const Entity entity = instance.cameras[index];
  if (!model) return std::string(scene.name(entity));
  const std::string& own = model->cameras()[index].name;
  return own.empty() && entity ? std::string(scene.name(scene.parent(entity))) : own;
}

}  // namespace spinney
