#include "subject.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cameras.hpp"
#include "core/choose.hpp"
#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "demo_world.hpp"
#include "stopwatch.hpp"
#include "text.hpp"

namespace spinney::cli {
namespace {

/// Returns whether the request names a clip, or implies the first.
bool pose_by_clip(const Request& request, Subject& subject) {
  const MotionRequest& motion = request.motion;
  const bool plays_anyway =
      request.command == Command::bench && subject.model && !subject.model->clips().empty();
  if (!motion.clip && !motion.time && (!motion.is_film || motion.is_turntable) && !plays_anyway)
    return false;
  if (!subject.model) {
    throw Error(request.subject_name() +
                ": a world has no clips, but it can be put on a --turntable");
  }
  std::vector<std::string> names;
  for (const Clip& clip : subject.model->clips()) names.push_back(clip.name);
  const std::size_t clip =
      naming_model(request, [&] { return choose(motion.clip.value_or(0), names, "clip"); });
  const Entity root = subject.instance.root;
  set_animation_time(subject.scene, root, motion.time.value_or(Duration()),
                     sequence_of_clip(subject.scene, root, clip));
  return true;
}

/// Half of all that its particles live is before this time. Many effects show nothing at first.
Duration busy_time_of(Effect& effect) {
  const double last = std::min(effect.model().length(), 20_s).in_frames();
  constexpr std::size_t max_moves = 5'000'000;  // About a second's work.
  std::vector<std::size_t> totals = {0};
  for (int frame = 1; frame <= last && totals.back() < max_moves; ++frame) {
    effect.set_time(frames(frame));
    totals.push_back(totals.back() + effect.particle_count());
  }
  const auto middle = std::ranges::lower_bound(totals, (totals.back() + 1) / 2);
  return frames(static_cast<double>(middle - totals.begin()));
}

void add_effect(const Request& request, Subject& subject) {
  const MotionRequest& motion = request.motion;
  const std::vector<std::string> names = {request.model.stem().string()};
  const EffectModel model = load_effect(request.model, request.loading);
  static_cast<void>(
      naming_model(request, [&] { return choose(motion.clip.value_or(0), names, "clip"); }));
  subject.instance.root = subject.scene.create(names[0]);
  Effect& effect =
      subject.scene.set_effect(subject.instance.root, Effect(model, motion.seed.value_or(0)));
  effect.pause();
  subject.has_clip = true;
  if (motion.time.value_or(Duration()) + motion.duration.value_or(Duration()) >
      limits::effect_time) {
    throw UsageError(fmt::format("--time and --duration: an effect plays for {} seconds at most",
                                 limits::effect_time.in_seconds()));
  }
  subject.set_time(motion.time || motion.is_film ? motion.time.value_or(Duration())
                                                 : busy_time_of(effect));
}

void add_world(World world, const Request& request, Subject& subject) {
  const WorldInstance instance = naming_model(
      request, [&] { return instantiate(subject.scene, std::move(world.field), world.setting); });
  if (instance.sun) subject.scene.set_visible(instance.sun, request.model_lights);
  subject.instance = {instance.root, instance.cameras, {}};
  subject.setting = std::move(world.setting);
}

}  // namespace

std::span<const std::filesystem::path> Subject::side_files() const {
  if (const Effect* own = effect()) return own->model().side_files();
  return model ? model->side_files() : std::span<const std::filesystem::path>();
}

std::span<const std::string> Subject::side_file_names() const {
  if (const Effect* own = effect()) return own->model().side_file_names();
  return model ? model->side_file_names() : std::span<const std::string>();
}

Duration Subject::clip_length() const {
  if (const Effect* own = effect()) return own->model().length();
  return animation_state(scene, instance.root).length;
}

void Subject::set_time(Duration time) {
  if (Effect* own = effect()) {
    own->set_time(std::max(time, Duration()));
  } else {
    set_animation_time(scene, instance.root, time);
  }
}

void settle_options(Request& request, const std::optional<Setting>& setting, int threads) {
  RenderOptions& options = request.options;
  options.shadows = request.shadows.value_or(setting.has_value());
  if (setting && setting->sky) options.background = EnvironmentBackground();
  options.background = request.background.value_or(options.background);
  if (request.environment.empty()) {
    options.environment = make_environment(setting.value_or(Setting()), threads);
  } else if (request.environment == "none") {
    options.environment = Environment::none();
  } else if (request.environment != "studio") {
    Workers(threads).run([&] {
      const HdrImage panorama = load_hdr_image(request.environment);
      request.environment_digest = digest_of(std::as_bytes(std::span(panorama.pixels)));
      options.environment = Environment(panorama, threads);
    });
  }
}

Subject load_subject(const Request& request) {
  const Stopwatch stopwatch;
  Subject subject;
  if (request.command == Command::demo) {
    add_world(grow_demo_world(request), request, subject);
  } else if (looks_like_world(request.model)) {
    World world = load_world(request.model, request.loading);
    world.field.set_streaming(request.streaming);
    add_world(std::move(world), request, subject);
  } else if (request.model.extension() == ".toml") {
    throw Error(request.model.string() + ": this is a recipe; \"spinney grow\" makes its world");
  } else if (looks_like_effect(request.model)) {
    add_effect(request, subject);
  } else {
    subject.model = load_model(request.model, request.loading);
    subject.instance = instantiate(subject.scene, subject.assets, *subject.model,
                                   {.lights = request.model_lights, .shadows = true});
  }
  if (request.sun) {
    subject.sun = subject.scene.create("sun", look_at(DVec3(0), -request.sun->direction));
    subject.scene.set_light(subject.sun, {.intensity = request.sun->lux, .cast_shadow = true});
  }
  if (subject.effect() == nullptr) subject.has_clip = pose_by_clip(request, subject);
  subject.scene.update();
  subject.load_ms = stopwatch.milliseconds();
  return subject;
}

void fit_options(Request& request, const Subject& subject) {
  RenderOptions& options = request.options;
  // The library would take the sun for a sign that the scene is lit in other units.
  if (subject.sun && subject.model && request.model_lights) {
    options.exposure = options.exposure.value_or(subject.model->exposure());
  }
  if (request.camera.name && !request.is_size_given && subject.model) {
    const Entity camera = std::get<Entity>(choose_camera(request, subject, {}));
    options.size = picture_size_for(*subject.scene.camera(camera));
  }
}

std::vector<std::string> warnings_of(const Request& request, const Subject& subject) {
  const Effect* effect = subject.effect();
  if (effect == nullptr && !subject.model) return {};
  const std::span own = subject.model ? subject.model->warnings() : effect->model().warnings();
  std::vector<std::string> all(own.begin(), own.end());
  if (effect == nullptr) return all;
  const std::string name = one_line(request.model.string());
  if (effect->has_reached_limit()) {
    all.push_back(fmt::format(
        "{}: some births were put off, at the limit of {} particles or of their vertices", name,
        Effect::max_particles));
  }
  const bool is_still = !request.motion.is_film && request.command != Command::view;
  if (is_still && !request.motion.time && effect->particle_count() == 0) {
    all.push_back(fmt::format("{}: no particle lives at {:.3g} s; try another --time", name,
                              effect->time().in_seconds()));
  }
  return all;
}

void report_warnings(const Request& request, const Subject& subject) {
  const FieldUsage usage = subject.field() != nullptr ? subject.field()->usage() : FieldUsage();
  if (request.command != Command::info && usage.resident_regions < usage.regions) {
    complain(fmt::format(
        "warning: only the nearest {} of {} regions fit in --world-memory, and are drawn",
        usage.resident_regions, usage.regions));
  }
  if (subject.model && request.shadows == true && !request.sun &&
      (!request.model_lights || subject.model->light_count() == 0)) {
    complain(
        "warning: --shadows on: there is no light to cast them; add --sun, or --ground for a "
        "contact shadow");
  }
  for (const std::string& warning : warnings_of(request, subject)) complain("warning: " + warning);
}

}  // namespace spinney::cli
