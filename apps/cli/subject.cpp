#include "subject.hpp"

#include "demo_scene.hpp"
#include "text.hpp"

namespace spinney::cli {
namespace {

/// Returns whether the request names a clip, or implies the first.
bool pose_by_clip(const Request& request, Subject& subject) {
  const MotionRequest& motion = request.motion;
  if (!motion.clip && !motion.time && (!motion.is_film || motion.is_turntable)) return false;
  if (!subject.model) throw Error("the demo has no clips, but it can be put on a --turntable");
  std::vector<std::string> names;
  for (const Clip& clip : subject.model->clips()) names.push_back(clip.name);
  const std::size_t clip =
      naming_model(request, [&] { return motion.clip.value_or(0).find_in(names, "clip"); });
  const Entity root = subject.instance.root;
  set_animation_time(subject.scene, root, motion.time.value_or(Duration()),
                     sequence_of_clip(subject.scene, root, clip));
  return true;
}

}  // namespace

Environment choose_environment(const Request& request, int threads) {
  if (request.environment == "none") return Environment::none();
  if (request.environment == "studio") return Environment::studio();
  return load_environment(request.environment, {.threads = threads});
}

Subject load_subject(const Request& request) {
  const Stopwatch stopwatch;
  Subject subject;
  if (request.command == Command::demo) {
    subject.instance.root = build_demo_scene(subject.scene, subject.assets, request.model_lights);
  } else {
    subject.model = load_model(request.model, request.loading);
    subject.instance = instantiate(subject.scene, subject.assets, *subject.model,
                                   {.lights = request.model_lights, .shadows = true});
  }
  if (request.sun) {
    const Entity sun = subject.scene.create("sun", look_at(DVec3(0), -request.sun->direction));
    subject.scene.set_light(sun, {.intensity = request.sun->lux, .cast_shadow = true});
  }
  subject.has_clip = pose_by_clip(request, subject);
  subject.scene.update();
  subject.load_ms = stopwatch.milliseconds();
  return subject;
}

void report_warnings(const Request& request, const Subject& subject) {
  if (!subject.model) return;
  if (request.command != Command::convert && request.options.shadows && !request.sun &&
      (!request.model_lights || subject.model->light_count() == 0)) {
    complain(
        "warning: --shadows on: there is no light to cast them; add --sun, or --ground for a "
        "contact shadow");
  }
  for (const std::string& warning : subject.model->warnings()) complain("warning: " + warning);
}

}  // namespace spinney::cli
