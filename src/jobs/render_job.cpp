#include <deque>

#include "formats/cache/cache_writer.hpp"
#include "jobs/film.hpp"
#include "jobs/numbering.hpp"
#include "jobs/outputs.hpp"
#include "spinney/image/animation_encoder.hpp"
#include "spinney/image/video_encoder.hpp"

namespace spinney {
namespace {

/// All of a film's pictures in one file.
class FilmFile {
 public:
  FilmFile(std::string name, double fps) : name_(std::move(name)), fps_(fps) {}

  void add(const Image& picture) {
    with_place(name_, [&] {
      if (!encoder_ && is_video(name_)) encoder_ = VideoEncoder(picture.size, fps_);
      if (!encoder_) {
        encoder_ = AnimationEncoder(image_format_of(name_).value_or(ImageFormat::png), fps_);
      }
      std::visit([&](auto& encoder) { encoder.add(picture); }, *encoder_);
    });
  }

  [[nodiscard]] std::vector<std::byte> finish() {
    if (!encoder_) return {};
    return with_place(name_, [&] {
      return std::visit([](auto& encoder) { return encoder.finish(); }, *encoder_);
    });
  }

 private:
  std::string name_;
  double fps_;
  std::optional<std::variant<AnimationEncoder, VideoEncoder>> encoder_;
};

JobOutputs paths_of_frame(const RenderJob& job, std::size_t frame) {
  JobOutputs paths = job.outputs;
  if (!is_film(job)) return paths;
  paths.picture = is_animation(job) ? "" : numbered(paths.picture, frame);
  for (const DataFile& file : data_files) paths.*file.path = numbered(paths.*file.path, frame);
  return paths;
}

/// Trainers read depth only as a PNG in millimetres.
NerfFrame camera_of_frame(const RenderOptions& options, const JobOutputs& paths,
                          const std::string& prefix) {
  const bool has_picture = !paths.picture.empty() && paths.picture != "-";
  const std::string depth = prefix + paths.depth.string();
  return {std::get<Viewpoint>(options.camera), options.size,
          has_picture ? prefix + paths.picture.string() : "",
          image_format_of(depth) == ImageFormat::png ? depth : ""};
}

RenderResult draw_subject(const RenderJob& job, Subject& subject, Engine& engine,
                          const JobContext& context) {
  RenderResult result = draw_frames(job, options_for(job, subject), subject, engine, context);
  result.warnings = warnings_after_drawing(job, subject, engine);
  return result;
}

}  // namespace

RenderResult draw_frames(const RenderJob& job, const RenderOptions& options, Subject& subject,
                         Engine& engine, const JobContext& context, const std::string& prefix) {
  Film film(job, options, engine, subject);
  const JobOutputs& paths = job.outputs;
  const std::vector<Output> wanted = outputs_for(job, paths, subject);
  FilmFile whole_film(prefix + paths.picture.string(), job.motion.fps);
  const std::size_t at_once = film.frames_at_once();
  std::vector<Rendering> renderings(at_once);
  std::vector<RenderOptions> prepared;
  RenderResult result = {.frame_count = film.frame_count()};
  const auto share_at = [&](std::size_t frame) {
    return static_cast<double>(frame) / static_cast<double>(film.frame_count());
  };
  for (std::size_t frame = 0; frame < film.frame_count(); ++frame) {
    if (context.on_step) context.on_step(frame, film.frame_count());
    if (frame % at_once == 0) {
      prepared.resize(std::min(at_once, film.frame_count() - frame));
      std::deque<Progress> shares;
      for (std::size_t i = 0; i < prepared.size(); ++i) {
        prepared[i] = film.prepare_frame(frame + i);
        if (context.progress != nullptr) {
          prepared[i].progress =
              &shares.emplace_back(context.progress, share_at(frame + i), share_at(frame + i + 1));
        }
      }
      film.draw(frame, prepared, wanted, renderings);
      for (RenderOptions& drawn : prepared) drawn.progress = nullptr;
    }
    const RenderOptions& posed = prepared[frame % at_once];
    const Rendering& rendering = renderings[frame % at_once];
    if (context.on_picture && !rendering.color.pixels.empty()) {
      context.on_picture(rendering.color, posed);
    }

    const JobOutputs own = paths_of_frame(job, frame);
    Outputs outputs(job, subject, prefix);
    outputs.add_picture(own.picture, rendering.color);
    outputs.add_data(own, posed, rendering);
    result.cameras.push_back(camera_of_frame(posed, own, prefix));
    if (is_animation(job)) whole_film.add(rendering.color);
    if (frame + 1 == film.frame_count()) {
      if (is_animation(job)) outputs.add(paths.picture, whole_film.finish());
      outputs.add_transforms(paths.transforms, result.cameras);
    }
    std::ranges::move(outputs.write(context), std::back_inserter(result.files));
    advance_job(context, share_at(frame + 1));
  }
  result.picture = std::move(renderings[(film.frame_count() - 1) % at_once].color);
  return result;
}

std::vector<std::string> warnings_after_drawing(const RenderJob& job, const Subject& subject,
                                                const Engine& engine) {
  std::vector<std::string> warnings = engine.warnings();
  const FieldUsage usage = subject.field() != nullptr ? subject.field()->usage() : FieldUsage();
  if (usage.resident_regions < usage.regions) {
    warnings.push_back(
        fmt::format("only the nearest {} of {} regions fit in `streaming.max_bytes`, and are drawn",
                    usage.resident_regions, usage.regions));
  }
  std::ranges::move(warnings_of(job, subject), std::back_inserter(warnings));
  return warnings;
}

Engine make_engine(const RenderJob& job, const JobContext& context) {
  if (job.vulkan && context.vulkan == nullptr) {
    fail(ErrorKind::device, "a job for Vulkan needs `JobContext::vulkan`");
  }
  return Engine({job.loading.threads, job.vulkan ? context.vulkan(*job.vulkan) : Backend()});
}

RenderResult run_job(const RenderJob& job, Subject& subject, Engine& engine,
                     const JobContext& context) {
  check_job(job);
  start_job(context);
  pose_subject(job, subject);
  const bool has_time = subject.has_clip || subject.setting;
  const Duration time = has_time ? subject.time() : Duration();
  RenderResult result = draw_subject(job, subject, engine, context);
  if (has_time && is_film(job)) subject.set_time(time);
  return result;
}

RenderResult run_job(const RenderJob& job, const JobContext& context) {
  check_job(job);
  start_job(context);
  CacheWriter writer;
  Subject subject = load_subject(job, context, job.loading.threads == 1 ? nullptr : &writer);
  Engine engine = make_engine(job, context);
  return draw_subject(job, subject, engine, context);
}

}  // namespace spinney
