#include "jobs/steps.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "assets/checks.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/engine_state.hpp"
#include "formats/format_table.hpp"
#include "jobs/numbering.hpp"
#include "render/list/target_data.hpp"
#include "spinney/image/image_files.hpp"
#include "spinney/jobs/batch_job.hpp"
#include "spinney/jobs/convert_job.hpp"

namespace spinney {
namespace {

void check_placing(const JobCamera& camera) {
  const int places = int{camera.orbit.has_value()} + int{camera.eye.has_value()} +
                     int{camera.pose.has_value()} + int{camera.name.has_value()};
  if (places > 1) {
    fail("give only one of `camera.orbit`, `camera.eye`, `camera.pose` and `camera.name`");
  }
  if (camera.target && !camera.eye) fail("`camera.target` needs `camera.eye`");
  if (camera.target && camera.target == camera.eye) {
    fail("`camera.eye` and `camera.target` are the same point");
  }
  if (camera.intrinsics && !camera.pose && !camera.eye) {
    fail("`camera.intrinsics` needs `camera.pose` or `camera.eye`");
  }
  if (camera.fov && (camera.intrinsics || camera.name)) {
    fail("`camera.fov` cannot be given with `camera.intrinsics` or `camera.name`");
  }
}

/// A name without an ending, such as a pipe's, says nothing of its content.
void check_data_endings(const JobOutputs& outputs, const std::string& prefix) {
  for (const auto& [option, path, ending] : {std::tuple("`outputs.depth`", &outputs.depth, ".npy"),
                                             {"`outputs.ids`", &outputs.ids, ".npy"},
                                             {"`outputs.normals`", &outputs.normals, ".npy"},
                                             {"`outputs.meta`", &outputs.meta, ".json"}}) {
    const std::filesystem::path name = prefix + path->string();
    if (!path->empty() && name.has_extension() && to_lower(name.extension().string()) != ending) {
      fail("{}: {} must end in {}", option, path->string(), ending);
    }
  }
}

void check_are_distinct(std::initializer_list<std::filesystem::path> paths) {
  std::set<std::filesystem::path> taken;
  for (const std::filesystem::path& path : paths) {
    if (path.empty()) continue;
    std::error_code error;
    const std::filesystem::path resolved =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    if (!taken.insert(error ? path : resolved).second) fail("{} is named twice", path.string());
  }
}

void check_drawing(const RenderJob& job, const std::string& prefix) {
  check_placing(job.camera);
  const JobOutputs& outputs = job.outputs;
  check_are_distinct(
      {job.model, outputs.picture, outputs.depth, outputs.ids, outputs.normals, outputs.meta});
  if (std::ranges::count(data_paths(outputs), "-") > 0) fail("only `outputs.picture` can be -");
  check_data_endings(outputs, prefix);
  // The engine checks these too, but only when the file is loaded and would get the blame.
  if (job.size) limits::checked_picture_size(job.size->width, job.size->height);
  check_sample_count(job.samples);
  check_look(job.background.value_or(Background()), job.exposure);
  const Orbit orbit = job.camera.orbit.value_or(Orbit());
  if (!(orbit.fill > 0)) fail("`camera.orbit`: its fill must be above 0");
  check_camera(Camera{Perspective{job.camera.fov.value_or(orbit.vertical_fov)}});
  if (job.camera.intrinsics) check_camera(Camera{*job.camera.intrinsics});
  check_material({.point_size = job.point_size.value_or(1)});
  const JobMotion& motion = job.motion;
  if (!(motion.fps >= 0.1 && motion.fps <= 1000)) {
    fail("`motion.fps` is {}, but must be from 0.1 to 1000", motion.fps);
  }
  const double duration = motion.duration.value_or(Duration()).in_seconds();
  if (duration < 0 || !std::isfinite(duration + motion.time.value_or(Duration()).in_seconds())) {
    fail("`motion.time` and `motion.duration` must be finite, and the duration not negative");
  }
}

void check_views(const BatchJob& batch) {
  const JobCamera& camera = batch.each.camera;
  if (!batch.views.empty() && (camera.eye || camera.pose || camera.name)) {
    fail("`views` cannot be given with `camera.eye`, `camera.pose` or `camera.name`");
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
         is_numbered(job.outputs.picture);
}

void check_job(const RenderJob& job) {
  check_drawing(job, "");
  const std::filesystem::path& picture = job.outputs.picture;
  if (!picture.empty() && picture != "-" && !image_format_of(picture)) {
    fail("`outputs.picture`: {} must end in .png, .jpg or .webp", picture.string());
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
  if (!image_format_of("a." + job.format) || job.format.find_first_of("./") != std::string::npos) {
    fail("`format` must be png, jpg or webp");
  }
  if (is_film(job.each) && image_format_of("a." + job.format) == ImageFormat::jpeg) {
    fail("`format`: a JPEG cannot be animated");
  }
  if (job.fill_cache && job.each.loading.cache.use == CacheUse::none) {
    fail("give only one of `fill_cache` and `CacheUse::none`");
  }
  if (job.workers < 0 || job.shard < 0 || job.shard >= job.shard_count) {
    fail("`workers` and `shard` must not be negative, and `shard` must be below `shard_count`");
  }
  for (const std::filesystem::path& ending : data_paths(job.each.outputs)) {
    if (ending.has_parent_path()) {
      fail("in a batch, \"{}\" must be a name such as depth.npy, which is put after each model's",
           ending.string());
    }
  }
}

}  // namespace spinney
