#include "jobs/film.hpp"
#include "jobs/numbering.hpp"
#include "jobs/outputs.hpp"
#include "spinney/image/animation_encoder.hpp"

namespace spinney {
namespace {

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
  const std::string name = prefix + paths.picture.string();
  std::optional<AnimationEncoder> encoder;
  if (is_film(job) && !paths.picture.empty() && !is_numbered(paths.picture)) {
    encoder.emplace(image_format_of(name).value_or(ImageFormat::png), job.motion.fps);
  }

  RenderResult result = {.frame_count = film.frame_count()};
  Progress progress(context.progress);
  for (std::size_t frame = 0; frame < film.frame_count(); ++frame) {
    if (context.on_step) context.on_step(frame, film.frame_count());
    RenderOptions posed = film.prepare_frame(frame);
    if (context.progress != nullptr) posed.progress = &progress;
    if (!paths.picture.empty() || paths == JobOutputs()) {
      with_file(job.model.string(),
                [&] { engine.render(subject.scene, subject.assets, posed, result.picture); });
      if (context.on_picture) context.on_picture(result.picture, posed);
    }
    JobOutputs own = paths;
    if (is_film(job)) {
      own = {encoder ? "" : numbered(paths.picture, frame), numbered(paths.depth, frame),
             numbered(paths.ids, frame), numbered(paths.normals, frame),
             numbered(paths.meta, frame)};
    }
    Outputs outputs(job, subject, prefix);
    outputs.add_picture(own.picture, result.picture);
    outputs.add_data(own, engine, posed);
    if (encoder) with_place(name, [&] { encoder->add(result.picture); });
    if (encoder && frame + 1 == film.frame_count()) outputs.add(paths.picture, encoder->finish());
    std::ranges::move(outputs.write(context), std::back_inserter(result.files));
    advance_job(context, static_cast<double>(frame + 1) / static_cast<double>(film.frame_count()));
  }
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
  const Duration time = subject.has_clip ? subject.time() : Duration();
  RenderResult result = draw_subject(job, subject, engine, context);
  if (subject.has_clip && is_film(job)) subject.set_time(time);
  return result;
}

RenderResult run_job(const RenderJob& job, const JobContext& context) {
  check_job(job);
  start_job(context);
  Subject subject = load_subject(job, context);
  Engine engine = make_engine(job, context);
  return draw_subject(job, subject, engine, context);
}

}  // namespace spinney
