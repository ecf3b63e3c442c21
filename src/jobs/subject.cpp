#include "jobs/steps.hpp"

#include <algorithm>

#include "core/choose.hpp"
#include "core/lap_clock.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "formats/cache/cache_writer.hpp"
#include "spinney/engine/load.hpp"
#include "spinney/formats/load_effect.hpp"
#include "spinney/formats/load_image.hpp"
#include "spinney/image/resize.hpp"
#include "spinney/scene/animation.hpp"
#include "spinney/scene/joints.hpp"
#include "spinney/scene/normalize.hpp"

namespace spinney {
namespace {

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

void add_effect(const RenderJob& job, Subject& subject) {
  const JobMotion& motion = job.motion;
  const std::vector<std::string> names = {job.model.stem().string()};
  const EffectModel model = load_effect(job.model, job.loading);
  static_cast<void>(with_file(job.model.string(),
                              [&] { return choose(motion.clip.value_or(0), names, "clip"); }));
  subject.instance.root = subject.scene.create(names[0]);
  Effect& effect = subject.scene.set_effect(subject.instance.root, Effect(model, motion.seed));
  effect.pause();
  subject.has_clip = true;
  if (motion.time.value_or(Duration()) + motion.duration.value_or(Duration()) >
      limits::effect_time) {
    fail(ErrorKind::misuse,
         "`motion.time` and `motion.duration`: an effect plays for {} seconds at most",
         limits::effect_time.in_seconds());
  }
  subject.set_time(motion.time || is_played(job) ? motion.time.value_or(Duration())
                                                 : busy_time_of(effect));
}

void add_world(World world, const RenderJob& job, Subject& subject) {
  subject.world = with_file(job.model.string(), [&] {
    if (job.hour) set_hour(world.setting, *job.hour);
    return instantiate(subject.scene, std::move(world.field), world.setting);
  });
  const WorldInstance& instance = subject.world;
  if (instance.sun) subject.scene.set_visible(instance.sun, job.model_lights);
  subject.instance = {instance.root, instance.cameras, {}};
  subject.setting = std::move(world.setting);
}

void add_file(const RenderJob& job, CacheWriter* writer, Subject& subject) {
  if (looks_like_world(job.model)) {
    World world = load_world(job.model, job.loading);
    world.field.set_streaming(job.streaming);
    add_world(std::move(world), job, subject);
  } else if (job.model.extension() == ".toml") {
    fail(ErrorKind::bad_file, "{}: this is a recipe; `GrowJob` makes its world",
         job.model.string());
  } else if (looks_like_effect(job.model)) {
    add_effect(job, subject);
  } else {
    subject.model = load_model(job.model, job.loading, writer);
    subject.instance = instantiate(subject.scene, subject.assets, *subject.model,
                                   {.lights = job.model_lights,
                                    .shadows = true,
                                    .point_size = job.point_size,
                                    .lines = job.lines});
  }
}

void normalize_subject(const RenderJob& job, Subject& subject) {
  if (!subject.model) fail("{}: only a model can be normalized (`normalize`)", subject_name(job));
  const double factor = with_file(job.model.string(), [&] {
    return normalize_model(subject.scene, subject.assets, subject.instance.root);
  });
  std::optional<Fog> fog = subject.scene.fog();
  if (!fog) return;
  if (auto* linear = std::get_if<LinearFog>(&fog->thickness)) {
    *linear = {linear->near * factor, linear->far * factor};
  } else {
    std::get<ExponentialFog>(fog->thickness).density /= factor;
  }
  subject.scene.set_fog(fog);
}

void pose_by_joints(const RenderJob& job, Subject& subject) {
  if (job.motion.joints.empty()) return;
  if (!subject.model) fail("{}: only a robot has joints (`motion.joints`)", subject_name(job));
  with_place(job.model.string(),
             [&] { set_joints(subject.scene, subject.instance.root, job.motion.joints); });
}

void pose_by_world_time(const RenderJob& job, Subject& subject) {
  const JobMotion& motion = job.motion;
  if (motion.clip) fail("{}: a world has no clips (`motion.clip`)", subject_name(job));
  if (is_played(job) && !motion.is_turntable && !motion.duration && !is_lively(subject) &&
      job.camera.transforms.empty()) {
    fail(
        "{}: nothing moves in this world; give it a wind, a day or a camera path, or put it on a "
        "turntable (`motion.is_turntable`)",
        subject_name(job));
  }
  if (motion.time) subject.set_time(*motion.time);
}

void light_and_pose(const RenderJob& job, Subject& subject) {
  if (job.hour && !subject.setting) fail("{}: only a world has an `hour`", subject_name(job));
  if (job.normalize) normalize_subject(job, subject);
  give_classes(job, subject);
  if (job.sun) {
    subject.sun = subject.scene.create(
        "sun", look_at(DVec3(0), -direction_at(job.sun->azimuth, job.sun->elevation)));
    subject.scene.set_light(subject.sun, {.intensity = job.sun->lux, .cast_shadow = true});
  }
  pose_subject(job, subject);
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

Duration world_length(const Setting& setting, std::span<const WorldCamera> cameras) {
  Duration length = setting.day && setting.day->until ? setting.day->duration : Duration();
  for (const WorldCamera& camera : cameras) {
    if (!camera.path.empty()) length = std::max(length, camera.duration);
  }
  return length;
}

bool is_lively(const Subject& subject) {
  return subject.setting &&
         (subject.clip_length() > Duration() || subject.field()->wind().strength > 0);
}

Duration Subject::clip_length() const {
  if (setting) return world_length(*setting, setting->cameras);
  if (const Effect* own = effect()) return own->model().length();
  return animation_state(scene, instance.root).length;
}

Duration Subject::time() const {
  if (setting) return field()->time();
  const Effect* own = effect();
  return own != nullptr ? own->time() : animation_state(scene, instance.root).time;
}

void Subject::set_time(Duration time) {
  if (setting) {
    pose_world(scene, world, *setting, time);
  } else if (Effect* own = effect()) {
    own->set_time(std::max(time, Duration()));
  } else {
    set_animation_time(scene, instance.root, time);
  }
}

void pose_by_clip(const RenderJob& job, Subject& subject) {
  if (!subject.model) fail("{}: only a model has clips", subject_name(job));
  std::vector<std::string> names;
  for (const Clip& clip : subject.model->clips()) names.push_back(clip.name);
  const std::size_t clip = with_place(
      job.model.string(), [&] { return choose(job.motion.clip.value_or(0), names, "clip"); });
  const Entity root = subject.instance.root;
  set_animation_time(subject.scene, root, job.motion.time.value_or(Duration()),
                     sequence_of_clip(subject.scene, root, clip));
  subject.has_clip = true;
}

void pose_subject(const RenderJob& job, Subject& subject) {
  const JobMotion& motion = job.motion;
  const bool measures_motion =
      motion.shutter > 0 || !job.outputs.flow.empty() || !job.outputs.occlusion.empty();
  pose_by_joints(job, subject);
  if (subject.setting) {
    pose_by_world_time(job, subject);
  } else if (subject.effect() != nullptr) {
    if (motion.time) subject.set_time(*motion.time);
  } else if (motion.clip || motion.time || (is_played(job) && !motion.is_turntable) ||
             (measures_motion && !is_film(job) && subject.model &&
              !subject.model->clips().empty())) {
    pose_by_clip(job, subject);
  }
  subject.scene.update();
}

Subject load_subject(const RenderJob& job, const JobContext& context) {
  return load_subject(job, context, nullptr);
}

Subject load_subject(const RenderJob& job, const JobContext& context, CacheWriter* writer) {
  const std::jthread watchdog = start_watchdog(job, context);
  LapClock clock;
  Progress progress(context.progress);
  RenderJob own = job;
  if (context.progress != nullptr) own.loading.progress = &progress;
  Subject subject;
  add_file(own, writer, subject);
  light_and_pose(job, subject);
  subject.load_ms = clock.lap();
  return subject;
}

Subject make_subject(const RenderJob& job, World world) {
  Subject subject;
  add_world(std::move(world), job, subject);
  light_and_pose(job, subject);
  return subject;
}

Environment environment_for(const RenderJob& job, int threads) {
  if (job.environment.empty()) return Environment::studio();
  Environment environment = job.environment == "none" ? Environment::none() : Environment::studio();
  if (job.environment != "none" && job.environment != "studio") {
    Workers(threads).run([&] { environment = load_environment(job.environment, threads); });
  }
  return environment;
}

std::optional<Environment> sky_for(const RenderJob& job, const Subject& subject) {
  if (!subject.setting || !job.environment.empty()) return std::nullopt;
  return make_environment(subject.world, *subject.setting, subject.time(), job.loading.threads);
}

RenderOptions options_for(const RenderJob& job, const Subject& subject,
                          const Environment& environment) {
  RenderOptions options = {.samples = job.samples,
                           .environment = sky_for(job, subject).value_or(environment),
                           .tone_map = job.tone_map,
                           .exposure = job.exposure,
                           .shadows = job.shadows.value_or(subject.setting.has_value()),
                           .ids_of = job.labels.ids_of,
                           .blur_samples = job.blur_samples,
                           .quality = job.quality,
                           .tracing = job.tracing};
  if (subject.setting && subject.setting->sky) options.background = EnvironmentBackground();
  options.background = job.background.value_or(options.background);
  // The engine would take the sun for a sign that the scene is lit in other units.
  if (subject.sun && subject.model && job.model_lights) {
    options.exposure = job.exposure.value_or(subject.model->exposure());
  }
  options.size = job.size.value_or(options.size);
  if (job.camera.name && !job.size && subject.model) {
    options.size =
        picture_size_for(*subject.scene.camera(std::get<Entity>(camera_for(job, subject, {}, {}))));
  }
  if (job.camera.projection == Projection::panorama && !job.size) {
    options.size = picture_size_for({Panorama()});
  }
  if (!job.backplate.empty()) {
    const Image photograph = load_photograph(job.backplate);
    options.size = job.size.value_or(photograph.size);
    Workers(job.loading.threads).run([&] {
      options.backplate = std::make_shared<const Image>(resized_to_cover(photograph, options.size));
    });
  }
  return options;
}

RenderOptions options_for(const RenderJob& job, const Subject& subject) {
  return options_for(job, subject, environment_for(job, job.loading.threads));
}

std::vector<std::string> warnings_of(const RenderJob& job, const Subject& subject) {
  const Effect* effect = subject.effect();
  std::vector<std::string> all;
  warn_of_patterns(job, subject, all);
  const bool is_traced = job.quality != Quality::fast;
  if (is_traced && job.shadows == false) {
    all.emplace_back("`shadows` off: a traced `quality` always has shadows");
  }
  if (!is_traced && (job.tracing.paths || job.tracing.bounces)) {
    all.emplace_back("`tracing.paths` and `tracing.bounces` need a `quality` of good or best");
  }
  if (job.quality != Quality::best && job.tracing.time) {
    all.emplace_back("`tracing.time` needs a `quality` of best");
  }
  if (effect == nullptr && !subject.model) return all;
  const std::span own = subject.model ? subject.model->warnings() : effect->model().warnings();
  all.insert(all.begin(), own.begin(), own.end());
  if (subject.model && !is_traced && job.shadows == true && !job.sun &&
      (!job.model_lights || subject.model->light_count() == 0)) {
    all.emplace_back(
        "`shadows` on: there is no light to cast them; add `sun`, or `ground` for a contact "
        "shadow");
  }
  if (effect == nullptr) return all;
  const std::string name = one_line(job.model.string());
  if (effect->has_reached_limit()) {
    all.push_back(fmt::format(
        "{}: some births were put off, at the limit of {} particles or of their vertices", name,
        Effect::max_particles));
  }
  if (!is_played(job) && !job.motion.time && effect->particle_count() == 0) {
    all.push_back(fmt::format("{}: no particle lives at {:.3g} s; try another `motion.time`", name,
                              effect->time().in_seconds()));
  }
  return all;
}

}  // namespace spinney
