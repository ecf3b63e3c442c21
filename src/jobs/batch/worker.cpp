#include "jobs/batch/worker.hpp"

#include <algorithm>

#include "jobs/batch/stamp.hpp"
#include "jobs/numbering.hpp"
#include "jobs/outputs.hpp"
#include "spinney/scene/measure.hpp"

namespace spinney {
namespace {

namespace fs = std::filesystem;

/// A link among a stranger's files could name any model of the user's.
void check_is_no_way_out(const Task& task, const LoadOptions& loading) {
  std::error_code error;
  if (!task.input_folder || !fs::is_symlink(task.path, error)) return;
  const fs::path root = fs::canonical(loading.asset_root.value_or(*task.input_folder), error);
  const fs::path real = fs::canonical(task.path, error);
  if (!error && std::ranges::mismatch(root, real).in1 != root.end()) {
    fail("{}: it is a link to a file outside the folder that `asset_root` allows", task.path);
  }
}

/// A background hides the answer, so then it is drawn without one: first small, which mostly tells.
bool shows_anything(const Image& picture, RenderOptions options, Engine& engine, Subject& subject) {
  const auto has_alpha = [](const Image& image) {
    return std::ranges::any_of(image.pixels, [](Pixel pixel) { return pixel.alpha != 0; });
  };
  if (std::holds_alternative<TransparentBackground>(options.background) && !options.backplate) {
    return has_alpha(picture);
  }
  options.background = TransparentBackground();
  options.backplate = nullptr;
  options.depth_of_field = std::nullopt;
  options.shutter = nullptr;
  const Size whole = picture.size;
  return std::ranges::any_of(
      std::array{Size{whole.width / 16 + 1, whole.height / 16 + 1}, whole}, [&](Size size) {
        options.size = size;
        return has_alpha(engine.render(subject.scene, subject.assets, options));
      });
}

/// An earlier film may have been longer.
void remove_frames_from(std::size_t first, const std::string& prefix, const JobOutputs& outputs) {
  for (const fs::path& ending : data_paths(outputs)) {
    for (std::size_t frame = first; fs::remove(prefix + numbered(ending, frame).string());) ++frame;
  }
}

bool is_ring(std::span<const BatchView> views) {
  const auto is_level = [&](const BatchView& view) { return view.elevation == views[0].elevation; };
  return views.size() > 1 && std::ranges::all_of(views, is_level);
}

/// Gives the job's orbit a target, and the least radius that holds the model in each of the views.
void stand_in_ring(RenderJob& job, std::span<const BatchView> views, const RenderOptions& options,
                   Engine& engine, Subject& subject) {
  Orbit& orbit = job.camera.orbit.emplace(job.camera.orbit.value_or(Orbit()));
  const DVec3 target = Film(job, options, engine, subject).center();
  orbit.target = target;
  double radius = 0;
  for (const BatchView& view : views) {
    orbit.azimuth = view.azimuth;
    orbit.elevation = view.elevation;
    radius = std::max(
        radius, glm::distance(Film(job, options, engine, subject).viewpoint_at(0).pose.translation,
                              target));
  }
  orbit.radius = meters(radius);
}

TaskOutcome draw_views(const Task& task, const BatchJob& batch, const Environment& environment,
                       const JobContext& context) {
  RenderJob job = batch.each;
  job.model = task.path;
  job.outputs.picture = batch.format;
  check_is_no_way_out(task, job.loading);
  Subject subject = load_subject(job);
  RenderOptions options = options_for(job, subject, environment);
  Engine engine = make_engine(job, context);
  make_folder((batch.folder / task.name).parent_path());
  bool shows = false;
  const JobContext inspecting = {
      .on_picture = [&](const Image& picture, const RenderOptions& posed) {
        shows = shows || shows_anything(picture, posed, engine, subject);
      }};
  const std::vector<std::string> prefixes = prefixes_of(task, batch);
  const bool is_listed = !job.camera.transforms.empty();
  const std::vector<NerfFrame> listed =
      is_listed ? load_nerf_cameras(job.camera.transforms, job.size) : std::vector<NerfFrame>();
  if (!is_listed && !job.camera.radius && is_ring(batch.views)) {
    stand_in_ring(job, batch.views, options, engine, subject);
  }
  const fs::path transforms = std::exchange(job.outputs.transforms, {});
  std::vector<NerfFrame> cameras;
  for (std::size_t i = 0; i < prefixes.size(); ++i) {
    if (is_listed) {
      take_camera(listed.at(i), job);
      options.size = listed[i].size;
    } else if (!batch.views.empty()) {
      Orbit& orbit = job.camera.orbit.emplace(job.camera.orbit.value_or(Orbit()));
      orbit.azimuth = batch.views[i].azimuth;
      orbit.elevation = batch.views[i].elevation;
    }
    const std::string prefix = batch.folder / prefixes[i];
    const RenderResult result = draw_frames(job, options, subject, engine, inspecting, prefix);
    if (is_film(job)) remove_frames_from(result.frame_count, prefix, job.outputs);
    cameras.push_back(result.cameras[0]);
  }
  Outputs last(batch.each, subject, batch.folder / (task.name + '.'));
  last.add_transforms(transforms, std::move(cameras));
  last.write({});
  if (!shows) {
    remove_outputs(task, batch);
    fail("{}: it draws nothing: no part of it shows in any picture", task.path);
  }
  return {.triangles = triangle_count(subject.scene, subject.assets),
          .from_cache = subject.model && subject.model->is_from_cache(),
          .warnings = warnings_after_drawing(job, subject, engine),
          .side_files = encode_names(subject.side_file_names())};
}

}  // namespace

TaskOutcome draw_task(const Task& task, const BatchJob& batch, const Environment& environment,
                      const JobContext& context) {
  if (!task.error.empty()) return {task.error};
  try {
    return draw_views(task, batch, environment, context);
  } catch (const Error& error) {
    return {error.what()};
  } catch (const std::bad_alloc&) {
    return {task.path + ": there is not enough memory"};
  } catch (const std::exception& error) {
    return {task.path + ": " + error.what()};
  }
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    fail(ErrorKind::system, "{}: the folder cannot be made: {}", folder.string(), error.message());
  }
}

void remove_outputs(const Task& task, const BatchJob& batch) {
  std::error_code stays;
  for (const fs::path& output : existing_outputs_of(task, batch)) fs::remove(output, stays);
}

}  // namespace spinney
