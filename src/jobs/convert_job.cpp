#include "spinney/jobs/convert_job.hpp"

#include "jobs/steps.hpp"
#include "spinney/engine/save_scene.hpp"

namespace spinney {

ConvertResult run_job(const ConvertJob& job, const JobContext& context) {
  check_job(job);
  start_job(context);
  RenderJob posing;
  posing.model = job.model;
  posing.loading = job.loading;
  posing.motion.clip = job.clip;
  posing.motion.time = job.time;
  posing.motion.joints = job.joints;
  const Subject subject = load_subject(posing, context);
  if (!subject.model) {
    fail(ErrorKind::bad_file, "{}: {} cannot be converted", job.model.string(),
         subject.effect() != nullptr ? "an effect" : "a world");
  }
  const SaveOptions options = {.threads = job.loading.threads};
  ConvertResult result = {subject.has_clip || !job.joints.empty()
                              ? save_scene(job.output, subject.scene, subject.assets, {}, options)
                              : save_model(job.output, *subject.model, options)};
  std::ranges::copy(subject.model->warnings(), std::back_inserter(result.warnings));
  advance_job(context, 1);
  return result;
}

}  // namespace spinney
