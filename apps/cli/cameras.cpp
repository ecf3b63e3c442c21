#include "cameras.hpp"

#include <fmt/core.h>

#include "text.hpp"

namespace spinney::cli {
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

Entity find_camera(const Request& request, const Subject& subject, const std::string& wanted) {
  std::vector<std::string> listed;
  for (std::size_t i = 0; i < subject.instance.cameras.size(); ++i) {
    const Entity entity = subject.instance.cameras[i];
    if (entity && wanted == std::to_string(i)) return entity;
    listed.push_back(fmt::format("{} \"{}\"{}", i, camera_name(subject, i),
                                 entity ? "" : " (on no node of the scene)"));
  }
  if (const Entity named = camera_named(subject.scene, subject.instance.root, wanted)) return named;
  throw Error(fmt::format("{}: there is no camera \"{}\"; the file has {}", request.subject_name(),
                          wanted, listed.empty() ? "none" : joined(listed)));
}

}  // namespace

CameraChoice choose_camera(const Request& request, const Subject& subject, const DVec3& center) {
  const CameraRequest& wanted = request.camera;
  if (wanted.name) return find_camera(request, subject, *wanted.name);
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
    return from_opencv(opencv_intrinsics(camera, request.options.size), *wanted.pose);
  }
  if (!wanted.eye) return orbit;
  if (wanted.target) return Viewpoint{look_at(*wanted.eye, *wanted.target), camera};
  if (center == *wanted.eye) {
    throw UsageError("--eye is at the model's centre, so it needs a --target");
  }
  return Viewpoint{look_at(*wanted.eye, center), camera};
}

std::string camera_name(const Subject& subject, std::size_t index) {
  const Entity entity = subject.instance.cameras[index];
  if (!subject.model) return std::string(subject.scene.name(entity));
  const std::string& own = subject.model->cameras()[index].name;
  return own.empty() && entity ? std::string(subject.scene.name(subject.scene.parent(entity)))
                               : own;
}

}  // namespace spinney::cli
