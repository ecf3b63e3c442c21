#include "jobs/batch/worker.hpp"

#include <algorithm>

#include "jobs/batch/stamp.hpp"
#include "jobs/numbering.hpp"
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
  if (std::holds_alternative<TransparentBackground>(options.background)) return has_alpha(picture);
  options.background = TransparentBackground();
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
    for (std::size_t frame = first;
         !ending.empty() && fs::remove(prefix + numbered(ending, frame).string());) {
      ++frame;
    }
  }
}

TaskOutcome draw_views(const Task& task, const BatchJob& batch, const Environment& environment,
                       const JobContext& context) {
  RenderJob job = batch.each;
  job.model = task.path;
  job.outputs.picture = batch.format;
  check_is_no_way_out(task, job.loading);
  Subject subject = load_subject(job);
  const RenderOptions options = options_for(job, subject, environment);
  Engine engine = make_engine(job, context);
  make_folder((batch.folder / task.name).parent_path());
  bool shows = false;
  const JobContext inspecting = {
      .on_picture = [&](const Image& picture, const RenderOptions& posed) {
        shows = shows || shows_anything(picture, posed, engine, subject);
      }};
  const std::vector<std::string> prefixes = prefixes_of(task, batch);
  for (std::size_t i = 0; i < prefixes.size(); ++i) {
    if (!batch.views.empty()) job.camera.orbit = {batch.views[i].azimuth, batch.views[i].elevation};
    const std::string prefix = batch.folder / prefixes[i];
    const RenderResult result = draw_frames(job, options, subject, engine, inspecting, prefix);
    if (is_film(job)) remove_frames_from(result.frame_count, prefix, job.outputs);
  }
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
