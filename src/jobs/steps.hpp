#pragma once

#include <thread>

#include "core/fail.hpp"
#include "spinney/jobs/subject.hpp"

// The steps that several kinds of job share.

namespace spinney {

/// As `JobMotion` describes (check.cpp).
[[nodiscard]] bool is_film(const RenderJob& job);

/// For messages. Only a world in memory has no file.
[[nodiscard]] inline std::string subject_name(const RenderJob& job) {
  return job.model.empty() ? "the world" : job.model.string();
}

/// Depth, ids, normals and their description.
[[nodiscard]] inline std::array<std::filesystem::path, 4> data_paths(const JobOutputs& outputs) {
  return {outputs.depth, outputs.ids, outputs.normals, outputs.meta};
}

/// Starts the context's progress. Returns one for the job's parts, which is cancelled with it.
inline Progress start_job(const JobContext& context) {
  if (context.progress != nullptr) context.progress->start();
  return Progress(context.progress);
}

inline void advance_job(const JobContext& context, double share) {
  if (context.progress != nullptr) context.progress->advance_to(share);
}

// (subject.cpp)
void pose_subject(const RenderJob& job, Subject& subject);
void pose_by_clip(const RenderJob& job, Subject& subject);
[[nodiscard]] Environment environment_for(const RenderJob& job,
                                          const std::optional<Setting>& setting, int threads);
[[nodiscard]] RenderOptions options_for(const RenderJob& job, const Subject& subject,
                                        const Environment& environment);

/// While it lives, it serves `JobContext::on_overrun` (watchdog.cpp).
[[nodiscard]] std::jthread start_watchdog(const RenderJob& job, const JobContext& context);

/// With those of the engine, and of a world that was drawn only in part (render_job.cpp).
[[nodiscard]] std::vector<std::string> warnings_after_drawing(const RenderJob& job,
                                                              const Subject& subject,
                                                              const Engine& engine);

/// Draws and writes each frame. `prefix` is put before the name of each output, once that has its
/// number (render_job.cpp).
RenderResult draw_frames(const RenderJob& job, const RenderOptions& options, Subject& subject,
                         Engine& engine, const JobContext& context, const std::string& prefix = {});

}  // namespace spinney
