#include "viewer/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace spinney::viewer {
namespace {

std::string for_shell(std::string_view word) {
  const bool is_plain =
      word.find_first_not_of(
          "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/=:") ==
      std::string_view::npos;
  std::string text;
  for (const char letter : word) {
    text += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  }
  return is_plain ? text : '\'' + text + '\'';
}

constexpr std::array quality_names = {"fast", "good", "best"};
constexpr int usual_refined_paths = 1024;

/// A window has no alpha.
Background on_screen(const Background& background) {
  return std::holds_alternative<TransparentBackground>(background) ? srgb(56, 60, 66) : background;
}

std::string as_option(const DVec3& point) {
  return fmt::format("{:.12g},{:.12g},{:.12g}", point.x, point.y, point.z);
}

}  // namespace

Document::Document(RenderJob job, Engine& engine)
    : job_(std::move(job)),
      subject_(load_subject(job_)),
      options_(options_for(job_, subject_)),
      wire_(subject_.assets.materials.add(
          {.shading = Shading::unlit, .base_color = {0.8f, 0.8f, 0.8f}, .wireframe = true})),
      triangles_(triangle_count(subject_.scene, subject_.assets)) {
  box_ = bounds(subject_.scene, subject_.assets);
  if (Effect* effect = subject_.effect()) {
    start_effect(*effect);
  } else if (subject_.has_clip) {
    clip_ = animation_state(subject_.scene, subject_.instance.root).sequence - 1;
  }
  if (!box_.empty()) middle_ = box_.center();
  reset_view();
  if (job_.ground) add_ground(engine, subject_.scene, subject_.assets);
  job_.motion.is_film = true;  // So it is no fault that nothing shows at the start.
  app::warn(warnings_of(job_, subject_));
}

// It waits at a time that was asked for.
void Document::start_effect(Effect& effect) {
  constexpr std::size_t poses = 30;
  const Duration asked = effect.time();
  const Duration step = std::min(effect.model().length(), 20_s) / poses;
  box_ = bounds_of_poses(
      subject_, poses, [&](std::size_t i) { effect.set_time(step * static_cast<double>(i + 1)); });
  effect.set_time(job_.motion.time ? asked : Duration());
  effect.set_loop(true);
  if (!job_.motion.time) effect.play();
}

void Document::reset_view() {
  RenderOptions options = options_;
  options.camera = camera_for(job_, subject_, options.size, middle_);
  std::optional<Subject> stand_in;
  if (subject_.effect() != nullptr) stand_in = box_in_place_of(box_);
  const Subject& framed = stand_in ? *stand_in : subject_;
  rig_ = {viewpoint_of(framed.scene, framed.assets, options), middle_, options.size};
  camera_.reset();
  const std::vector<Entity>& cameras = subject_.instance.cameras;
  if (const auto* chosen = std::get_if<Entity>(&options.camera)) {
    if (const auto found = std::ranges::find(cameras, *chosen); found != cameras.end()) {
      camera_ = found - cameras.begin();
    }
  }
}

Viewpoint Document::viewpoint() const {
  if (!camera_) return rig_.viewpoint();
  return viewpoint_of(subject_.scene, subject_.assets,
                      {.size = options_.size, .camera = subject_.instance.cameras[*camera_]});
}

CameraRig& Document::rig() {
  if (camera_) rig_ = {viewpoint(), middle_, options_.size};
  camera_.reset();
  return rig_;
}

std::string Document::choose_next_camera() {
  const std::vector<Entity>& cameras = subject_.instance.cameras;
  for (std::size_t i = camera_ ? *camera_ + 1 : 0; i < cameras.size(); ++i) {
    if (!cameras[i]) continue;
    camera_ = i;
    return fmt::format("camera {}: {}", i, subject_.camera_name(i));
  }
  camera_.reset();
  return cameras.empty() ? "the file has no cameras" : "the free camera";
}

bool Document::is_playing() const {
  if (subject_.setting) return is_world_playing_;
  if (const Effect* effect = subject_.effect()) return effect->is_playing();
  return clip_ && animation_state(subject_.scene, subject_.instance.root).is_playing;
}

std::string Document::choose_next_clip() {
  if (!subject_.model || subject_.model->clips().empty()) return "the file has no clips";
  const std::size_t clip = clip_ ? (*clip_ + 1) % subject_.model->clips().size() : 0;
  const Entity root = subject_.instance.root;
  animate(subject_.scene, root, sequence_of_clip(subject_.scene, root, clip));
  clip_ = clip;
  return fmt::format("clip {}: {}", clip, subject_.model->clips()[clip].name);
}

std::string Document::play_or_pause() {
  const auto report = [](bool was_playing, Duration time) {
    return fmt::format("{} at {:.2f} s", was_playing ? "paused" : "playing", time.in_seconds());
  };
  if (subject_.setting) {
    return report(std::exchange(is_world_playing_, !is_world_playing_), subject_.time());
  }
  if (Effect* effect = subject_.effect()) {
    const bool was_playing = effect->is_playing();
    was_playing ? effect->pause() : effect->play();
    return report(was_playing, effect->time());
  }
  if (!clip_) return choose_next_clip();
  const Entity root = subject_.instance.root;
  const AnimationState state = animation_state(subject_.scene, root);
  if (state.is_playing) {
    stop_animation(subject_.scene, root);
  } else {
    animate(subject_.scene, root, state.sequence);
  }
  set_animation_time(subject_.scene, root, state.time);
  return report(state.is_playing, state.time);
}

std::vector<RayHit> Document::hits_at(const glm::dvec2& pixel) const {
  const Viewpoint camera = viewpoint();
  const double few_pixels = 0.005 * glm::distance(camera.pose.translation, middle_);
  return raycast(subject_.scene, subject_.assets,
                 ray_through(camera, options_.size, pixel.x, pixel.y),
                 {.threshold = meters(few_pixels)});
}

std::string Document::name_what_is_at(const glm::dvec2& pixel) {
  const std::vector<RayHit> hits = hits_at(pixel);
  if (hits.empty()) return "nothing is there";
  const RayHit& hit = hits[0];
  std::string name = "the ground";
  if (hit.plant) {
    name = fmt::format("plant \"{}\"", field()->type(field()->plant(*hit.plant).type).name);
  }
  if (hit.mesh) {
    name = fmt::format("node \"{}\"", subject_.scene.name(hit.node));
    if (hit.instance) name += fmt::format(", instance {}", *hit.instance);
    if (const std::string& material = subject_.assets.materials.get(hit.material).name;
        !material.empty()) {
      name += fmt::format(", material \"{}\"", material);
    }
  }
  return fmt::format("{} at {:.6g}, {:.6g}, {:.6g}", name, hit.point.x, hit.point.y, hit.point.z);
}

bool Document::dab_at(const glm::dvec2& pixel) {
  const std::vector<RayHit> hits = hits_at(pixel);
  if (hits.empty()) return false;
  // The ground behind any plants, or without ground the first plant.
  const auto ground = std::ranges::find_if(hits, [](const RayHit& hit) { return !hit.plant; });
  const DVec3 point = (ground != hits.end() ? *ground : hits[0]).point;
  return brush.dab(*field(), {point.x, point.z});
}

std::string Document::save() {
  if (!subject_.setting) return "only a world can be saved";
  const std::filesystem::path folder = std::filesystem::is_directory(path())
                                           ? path()
                                           : std::filesystem::absolute(path()).parent_path();
  // An hour from the command line is only for looking.
  save_world(folder, *field(), job_.hour ? load_world(folder).setting : *subject_.setting);
  brush.note_save();
  return "saved " + folder.string();
}

RenderPass Document::pass_into(const RenderTarget& target) const {
  const RenderOptions& options = options_;
  return {.target = target,
          .camera = viewpoint(),
          .material_override = is_wireframe ? wire_ : MaterialId(),
          .environment = options.environment,
          .background = options.background,
          .tone_map = options.tone_map,
          .exposure = options.exposure,
          .shadows = options.shadows && !is_wireframe};
}

void Document::advance_world(Duration elapsed) {
  if (!is_world_playing_) return;
  subject_.set_time(subject_.time() + elapsed);
  subject_.scene.update();
  if (job_.environment.empty()) options_.environment = options_for(job_, subject_).environment;
}

void Document::draw(Engine& engine, const RenderTarget& target, Duration elapsed, bool has_shadows,
                    bool is_whole) {
  // A world's sun and cameras must move with its wind, which is all that `process` would move.
  if (subject_.setting) advance_world(std::exchange(elapsed, {}));
  if (is_whole && field() != nullptr) field()->update(viewpoint().pose.translation);
  RenderPass pass = pass_into(target);
  pass.shadows &= has_shadows;
  pass.background = on_screen(is_wireframe ? Background() : pass.background);
  paths_ = 0;
  engine.process(subject_.scene, subject_.assets, {{{"view", {pass}}}, elapsed});
}

std::string Document::choose_next_quality() {
  const std::size_t next = (static_cast<std::size_t>(options_.quality) + 1) % quality_names.size();
  options_.quality = static_cast<Quality>(next);
  return fmt::format("quality {}", quality_names[next]);
}

int Document::most_paths() const {
  if (is_wireframe || options_.quality == Quality::fast) return 0;
  return options_.quality == Quality::good ? 1
                                           : options_.tracing.paths.value_or(usual_refined_paths);
}

bool Document::can_refine() const { return paths_ < most_paths(); }

void Document::refine(Engine& engine, Progress& progress, Image& picture) {
  // Each step doubles the paths, so that the denoiser has a small share of the time.
  const int before = std::exchange(paths_, 0);
  const int more = std::clamp(before, 1, most_paths() - before);
  RenderOptions options = options_;
  options.camera = viewpoint();
  options.background = on_screen(options.background);
  options.progress = &progress;
  if (options.quality == Quality::best) {
    options.tracing.paths = more;
    options.tracing.time.reset();
    options.tracing.refines = before > 0;
  }
  engine.render(subject_.scene, subject_.assets, options, picture);
  paths_ = before + more;
}

std::string Document::refinement() const {
  if (paths_ == 0) return {};
  return options_.quality == Quality::good ? "good" : fmt::format("best, {} paths", paths_);
}

std::string Document::save_screenshot(Engine& engine) {
  const RenderTarget target(options_.size, samples());
  if (field() != nullptr) field()->update(viewpoint().pose.translation);
  Image picture;
  if (most_paths() == 0) {
    engine.process(subject_.scene, subject_.assets, {{{"screenshot", {pass_into(target)}}}});
    picture = target.picture();
  } else {
    RenderOptions options = options_;
    options.camera = viewpoint();
    engine.render(subject_.scene, subject_.assets, options, picture);
    paths_ = 0;  // The engine's paths are now the screenshot's.
  }
  for (int number = 1;; ++number) {
    const std::string name = fmt::format("spinney-{}.png", number);
    if (std::filesystem::exists(name)) continue;
    save_image(name, picture);
    return "saved " + name;
  }
}

std::string Document::render_line(std::span<const std::string> look_arguments) const {
  const Size size = options_.size;
  std::string line = fmt::format("spinney render {} -o view.png --size {}x{}",
                                 for_shell(path().string()), size.width, size.height);
  line += camera_ ? fmt::format(" --camera {}", *camera_)
                  : fmt::format(" --eye {} --target {} --fov {:.12g}", as_option(rig_.eye()),
                                as_option(rig_.target()), rig_.fov().in_degrees());
  if (clip_) {
    line += fmt::format(" --animation {} --time {:.9g}", *clip_, subject_.time().in_seconds());
  }
  if (const Effect* effect = subject_.effect()) {
    line += fmt::format(" --time {:.9g} --seed {}", effect->time().in_seconds(), job_.motion.seed);
  }
  if (subject_.setting && subject_.time() != Duration()) {
    line += fmt::format(" --time {:.9g}", subject_.time().in_seconds());
  }
  for (const std::string& argument : look_arguments) line += ' ' + for_shell(argument);
  if (options_.quality != job_.quality) {
    line += fmt::format(" --quality {}", quality_names[static_cast<std::size_t>(options_.quality)]);
  }
  return line;
}

std::string Document::counts() const {
  if (const Effect* effect = subject_.effect()) {
    return fmt::format("{} particles at {:.2f} s", effect->particle_count(),
                       effect->time().in_seconds());
  }
  const Field* own = subject_.field();
  if (own == nullptr) {
    return fmt::format("{} triangles, {} nodes", triangles_, subject_.instance.nodes.size());
  }
  const FieldUsage usage = own->usage();
  return fmt::format("{} plants, {} of {} regions{}", own->plant_count(), usage.resident_regions,
                     usage.regions, brush.has_unsaved_edits() ? ", not saved" : "");
}

}  // namespace spinney::viewer
