#include "jobs/steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "assets/checks.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/engine_state.hpp"
#include "engine/viewpoint.hpp"
#include "formats/format_table.hpp"
#include "jobs/numbering.hpp"
#include "render/list/target_data.hpp"
#include "spinney/engine/output_files.hpp"
#include "spinney/image/image_files.hpp"
#include "spinney/jobs/batch_job.hpp"
#include "spinney/jobs/convert_job.hpp"

namespace spinney {
namespace {

void check_placing(const JobCamera& camera) {
  const bool is_listed = !camera.transforms.empty();
  const int places = int{camera.orbit.has_value()} + int{camera.eye.has_value()} +
                     int{camera.pose.has_value()} + int{camera.name.has_value()} + int{is_listed};
  if (places > 1) {
    fail(
        "give only one of `camera.orbit`, `camera.eye`, `camera.pose`, `camera.name` and "
        "`camera.transforms`");
  }
  if (camera.radius && places > 0 && !camera.orbit) fail("`camera.radius` is for `camera.orbit`");
  if (camera.target && !camera.eye && !camera.radius) {
    fail("`camera.target` needs `camera.eye` or `camera.radius`");
  }
  if (camera.target && camera.target == camera.eye) {
    fail("`camera.eye` and `camera.target` are the same point");
  }
  if (camera.intrinsics && !camera.pose && !camera.eye) {
    fail("`camera.intrinsics` needs `camera.pose` or `camera.eye`");
  }
  if (camera.fov && (camera.intrinsics || camera.name)) {
    fail("`camera.fov` cannot be given with `camera.intrinsics` or `camera.name`");
  }
  Orbit orbit = camera.orbit.value_or(Orbit());
  if (camera.radius) orbit.radius = camera.radius;
  with_place("`camera.orbit`", [&] { check_orbit(orbit); });
  check_camera(Camera{Perspective{camera.fov.value_or(orbit.vertical_fov)}});
}

void check_job_lens(const RenderJob& job) {
  const JobCamera& camera = job.camera;
  const bool is_plain = camera.projection == Projection::perspective;
  const bool distorts = !camera.distortion.terms.empty() || camera.distortion.is_fisheye;
  if (!camera.transforms.empty() &&
      (camera.fov || distorts || !is_plain || job.motion.is_turntable)) {
    fail("`camera.transforms` has its own lenses and places, and takes no others");
  }
  if (distorts && !is_plain) {
    fail("`camera.distortion` cannot be given with another `camera.projection`");
  }
  if (camera.projection == Projection::orthographic && (camera.name || camera.aperture)) {
    fail(
        "an orthographic `camera.projection` cannot be given with `camera.name` or "
        "`camera.aperture`");
  }
  const std::vector<double>& terms = camera.distortion.terms;
  if (!job.outputs.transforms.empty() && terms.size() > 5 &&
      std::any_of(terms.begin() + 5, terms.end(), [](double term) { return term != 0; })) {
    fail("`outputs.transforms` cannot hold the k4, k5 and k6 of `camera.distortion`");
  }
  if (camera.focus && !camera.aperture) fail("`camera.focus` needs `camera.aperture`");
  static_cast<void>(opencv_camera(camera.intrinsics.value_or(Intrinsics{1, 1}), camera.distortion));
  check_blur(DepthOfField{camera.aperture.value_or(Length()), camera.focus.value_or(1_m)},
             job.blur_samples);
}

/// A name without an ending, such as a pipe's, says nothing of its content.
void check_ending(std::string_view option, const std::filesystem::path& path,
                  const std::string& prefix, const std::vector<std::string_view>& endings) {
  if (path == "-") fail("only `outputs.picture` can be -");
  const std::filesystem::path name = prefix + path.string();
  if (path.empty() || !name.has_extension() ||
      std::ranges::count(endings, to_lower(name.extension().string())) > 0) {
    return;
  }
  fail("`outputs.{}`: {} must end in {}{}", option, path.string(),
       fmt::to_string(fmt::join(endings, " or ")),
       image_format_of(name) && endings[0] == ".npy" ? "; `outputs.preview` makes a picture of it"
                                                     : "");
}

void check_are_distinct(const std::vector<std::filesystem::path>& paths) {
  std::set<std::filesystem::path> taken;
  for (const std::filesystem::path& path : paths) {
    if (path.empty()) continue;
    std::error_code error;
    const std::filesystem::path resolved =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    if (!taken.insert(error ? path : resolved).second) fail("{} is named twice", path.string());
  }
}

void check_outputs(const RenderJob& job, const std::string& prefix) {
  const JobOutputs& outputs = job.outputs;
  std::vector<std::filesystem::path> paths = data_paths(outputs);
  paths.insert(paths.end(), {job.model, outputs.picture, outputs.transforms});
  check_are_distinct(paths);
  for (const DataFile& file : data_files) {
    std::vector<std::string_view> endings = {".json"};
    if (file.output && file.output != Output::objects) endings = endings_for(*file.output);
    if (file.path == &JobOutputs::preview) endings = {".png", ".jpg", ".jpeg", ".webp"};
    check_ending(file.name, outputs.*file.path, prefix, endings);
  }
  check_ending("transforms", outputs.transforms, prefix, {".json"});
  if (!job.labels.previewed.empty() && outputs.preview.empty()) {
    fail("`labels.previewed` needs `outputs.preview`");
  }
  if (!job.labels.keypoints.empty() && outputs.meta.empty()) {
    fail("`labels.keypoints` needs `outputs.meta`");
  }
  if (!(job.labels.keypoint_radius >= Length())) {
    fail("`labels.keypoint_radius` must not be negative");
  }
}

void check_drawing(const RenderJob& job, const std::string& prefix) {
  check_placing(job.camera);
  check_job_lens(job);
  check_outputs(job, prefix);
  // The engine checks these too, but only when the file is loaded and would get the blame.
  if (job.size) limits::checked_picture_size(job.size->width, job.size->height);
  check_sample_count(job.samples);
  check_tracing(job.tracing);
  check_look(job.background.value_or(Background()), job.exposure);
  check_material({.point_size = job.point_size.value_or(1)});
  if (job.hour && !(*job.hour >= 0 && *job.hour <= 24)) {
    fail("`hour` is {}, but must be from 0 to 24", *job.hour);
  }
  const JobMotion& motion = job.motion;
  if (!(motion.fps >= 0.1 && motion.fps <= 1000)) {
    fail("`motion.fps` is {}, but must be from 0.1 to 1000", motion.fps);
  }
  if (!(motion.shutter >= 0 && motion.shutter <= 1)) {
    fail("`motion.shutter` is {}, but must be from 0 to 1", motion.shutter);
  }
  if (!(std::abs(motion.flow_to.value_or(Duration()).in_seconds()) <=
        limits::effect_time.in_seconds())) {
    fail("`motion.flow_to` must be within {} seconds", limits::effect_time.in_seconds());
  }
  const double duration = motion.duration.value_or(Duration()).in_seconds();
  if (duration < 0 || !std::isfinite(duration + motion.time.value_or(Duration()).in_seconds())) {
    fail("`motion.time` and `motion.duration` must be finite, and the duration not negative");
  }
}

void check_views(const BatchJob& batch) {
  const JobCamera& camera = batch.each.camera;
  if (!batch.views.empty() &&
      (camera.eye || camera.pose || camera.name || !camera.transforms.empty())) {
    fail(
        "`views` cannot be given with `camera.eye`, `camera.pose`, `camera.name` or "
        "`camera.transforms`");
  }
  const JobOutputs& outputs = batch.each.outputs;
  if (!camera.transforms.empty() && !(outputs.flow.empty() && outputs.occlusion.empty())) {
    fail(
        "each camera of `camera.transforms` is a view of its own in a batch, so there is no flow "
        "between them");
  }
  std::set<std::string_view> names;
  for (const BatchView& view : batch.views) {
    if (view.name.empty() || view.name.find('/') != std::string::npos ||
        !names.insert(view.name).second) {
      fail("`views`: \"{}\" is empty, has a slash or is there twice", view.name);
    }
  }
}

}  // namespace

bool is_film(const RenderJob& job) {
  return job.motion.is_film || job.motion.is_turntable || job.motion.duration ||
         is_numbered(job.outputs.picture) || is_video(job.outputs.picture) ||
         !job.camera.transforms.empty();
}

bool is_played(const RenderJob& job) {
  return job.camera.transforms.empty() ? is_film(job) : job.motion.is_film || job.motion.duration;
}

bool is_animation(const RenderJob& job) {
  return is_film(job) && !job.outputs.picture.empty() && !is_numbered(job.outputs.picture);
}

bool is_video(const std::filesystem::path& path) {
  return to_lower(path.extension().string()) == ".mp4";
}

void check_job(const RenderJob& job) {
  check_drawing(job, "");
  const std::filesystem::path& picture = job.outputs.picture;
  if (!picture.empty() && picture != "-" && !image_format_of(picture) && !is_video(picture)) {
    fail("`outputs.picture`: {} must end in .png, .jpg or .webp, or for a film .mp4",
         picture.string());
  }
  if (is_video(picture) && is_numbered(picture)) {
    fail("`outputs.picture`: an MP4 holds all frames, and takes no number");
  }
  if (is_animation(job) && !job.outputs.transforms.empty()) {
    fail("`outputs.transforms` needs a picture for each frame, with a name like frame_%04d.png");
  }
  if (is_film(job) && image_format_of(picture) == ImageFormat::jpeg && !is_numbered(picture)) {
    fail(
        "`outputs.picture`: a JPEG cannot be animated; use .png or .webp, or a name like "
        "frame_%04d.jpg");
  }
}

void check_job(const ConvertJob& job) {
  check_are_distinct({job.model, job.output});
  static_cast<void>(format_for_output(job.output));
}

void check_job(const BatchJob& job) {
  check_drawing(job.each, "model.");
  check_views(job);
  if (job.folder.empty()) fail("`folder` must say where the pictures go");
  if (job.inputs.empty() || std::ranges::count(job.inputs, "") > 0) fail("an input is empty");
  if (!job.each.model.empty() || !job.each.outputs.picture.empty()) {
    fail("`each` may name no model and no picture");
  }
  const bool has_films = is_played(job.each);
  if (!(image_format_of("a." + job.format) || (has_films && is_video("a." + job.format))) ||
      job.format.find_first_of("./") != std::string::npos) {
    fail("`format` must be png, jpg or webp, or for films mp4");
  }
  if (has_films && !job.each.outputs.transforms.empty()) {
    fail("`outputs.transforms` is for stills, and not for films");
  }
  if (has_films && image_format_of("a." + job.format) == ImageFormat::jpeg) {
    fail("`format`: a JPEG cannot be animated");
  }
  if (job.fill_cache && job.each.loading.cache.use == CacheUse::none) {
    fail("give only one of `fill_cache` and `CacheUse::none`");
  }
  if (job.workers < 0 || job.shard < 0 || job.shard >= job.shard_count) {
    fail("`workers` and `shard` must not be negative, and `shard` must be below `shard_count`");
  }
  std::vector<std::filesystem::path> endings = data_paths(job.each.outputs);
  endings.push_back(job.each.outputs.transforms);
  for (const std::filesystem::path& ending : endings) {
    if (ending.has_parent_path()) {
      fail("in a batch, \"{}\" must be a name such as depth.npy, which is put after each model's",
           ending.string());
    }
  }
}

}  // namespace spinney
