#include "subject.hpp"

#include <fmt/core.h>

#include "demo_scene.hpp"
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
  if (!subject.model) throw Error("the demo has no cameras to choose from");
  std::vector<std::string> listed;
  for (std::size_t i = 0; i < subject.instance.cameras.size(); ++i) {
    const Entity entity = subject.instance.cameras[i];
    if (entity && wanted == std::to_string(i)) return entity;
    listed.push_back(fmt::format("{} \"{}\"{}", i, camera_name(subject, *subject.model, i),
                                 entity ? "" : " (on no node of the scene)"));
  }
  if (const Entity named = camera_named(subject.scene, subject.instance.root, wanted)) return named;
  throw Error(fmt::format("{}: there is no camera \"{}\"; the file has {}", request.model.string(),
                          wanted, listed.empty() ? "none" : joined(listed)));
}

CameraChoice choose_camera(const Request& request, const Subject& subject) {
  const CameraRequest& wanted = request.camera;
  if (wanted.name) return find_camera(request, subject, *wanted.name);

  Orbit orbit = wanted.orbit.value_or(Orbit{});
  orbit.vertical_fov = wanted.fov.value_or(orbit.vertical_fov);
  Camera camera{.lens = Perspective{orbit.vertical_fov}};
  if (wanted.intrinsics) camera.lens = *wanted.intrinsics;
  if (wanted.pose) {
    return from_opencv(opencv_intrinsics(camera, request.options.size), *wanted.pose);
  }
  if (!wanted.eye) return orbit;
  if (wanted.target) return Viewpoint{look_at(*wanted.eye, *wanted.target), camera};
  const Box box = bounds(subject.scene, subject.assets);
  const DVec3 center = box.empty() ? DVec3(0) : box.center();
  if (center == *wanted.eye) {
    throw UsageError("--eye is at the model's centre, so it needs a --target");
  }
  return Viewpoint{look_at(*wanted.eye, center), camera};
}

}  // namespace

Subject load_subject(const Request& request) {
  const Stopwatch stopwatch;
  Subject subject;
  if (request.command == Command::demo) {
    build_demo_scene(subject.scene, subject.assets, request.model_lights);
  } else {
    subject.model = load_model(request.model, {.threads = request.threads});
    subject.instance = instantiate(subject.scene, subject.assets, *subject.model,
                                   {.lights = request.model_lights, .shadows = true});
  }
  if (request.sun) {
    const Entity sun = subject.scene.create("sun", look_at(DVec3(0), -request.sun->direction));
    subject.scene.set_light(sun, {.intensity = request.sun->lux, .cast_shadow = true});
  }
  subject.load_ms = stopwatch.milliseconds();
  return subject;
}

RenderOptions prepare_to_draw(const Request& request, Engine& engine, Subject& subject) {
  RenderOptions options = request.options;
  options.camera = choose_camera(request, subject);
  options.camera =
      naming_model(request, [&] { return viewpoint_of(subject.scene, subject.assets, options); });
  if (request.environment == "none") {
    options.environment = Environment::none();
  } else if (request.environment != "studio") {
    options.environment = load_environment(request.environment, {.threads = request.threads});
  }
  if (request.ground) {
    naming_model(request, [&] { add_ground(engine, subject.scene, subject.assets); });
  }
  return options;
}

std::string camera_name(const Subject& subject, const Model& model, std::size_t index) {
  const std::string& own = model.cameras()[index].name;
  const Entity entity = subject.instance.cameras[index];
  return own.empty() && entity ? std::string(subject.scene.name(subject.scene.parent(entity)))
                               : own;
}

void report_warnings(const Request& request, const Subject& subject) {
  if (!subject.model) return;
  if (request.options.shadows && !request.sun &&
      (!request.model_lights || subject.model->light_count() == 0)) {
    complain(
        "warning: --shadows on: there is no light to cast them; add --sun, or --ground for a "
        "contact shadow");
  }
  for (const std::string& warning : subject.model->warnings()) complain("warning: " + warning);
}

}  // namespace spinney::cli
