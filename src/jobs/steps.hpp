#pragma once

#include <thread>

#include "core/fail.hpp"
#include "spinney/engine/keypoints.hpp"
#include "spinney/jobs/subject.hpp"

// The steps that several kinds of job share.

namespace spinney {

class CacheWriter;

/// As `JobMotion` describes (check.cpp).
[[nodiscard]] bool is_film(const RenderJob& job);

/// For messages. Only a world in memory has no file.
[[nodiscard]] inline std::string subject_name(const RenderJob& job) {
  return job.model.empty() ? "the world" : job.model.string();
}

/// Whether the job is a film in which a clip, an effect or a world plays, as opposed to only the
/// camera moving.
[[nodiscard]] bool is_played(const RenderJob& job);

/// Whether it is a film whose pictures go into one file.
[[nodiscard]] bool is_animation(const RenderJob& job);

[[nodiscard]] bool is_video(const std::filesystem::path& path);

/// A file beside the picture, of which each frame has its own.
struct DataFile {
  std::filesystem::path JobOutputs::* path;
  std::string_view name;
  std::optional<Output> output;
};

inline constexpr auto data_files = std::to_array<DataFile>({
    {&JobOutputs::radiance, "radiance", Output::radiance},
    {&JobOutputs::depth, "depth", Output::depth},
    {&JobOutputs::normals, "normals", Output::normals},
    {&JobOutputs::ids, "ids", Output::ids},
    {&JobOutputs::labels, "labels", Output::labels},
    {&JobOutputs::triangles, "triangles", Output::triangles},
    {&JobOutputs::barycentrics, "barycentrics", Output::barycentrics},
    {&JobOutputs::coordinates, "coordinates", Output::coordinates},
    {&JobOutputs::base_color, "base_color", Output::base_color},
    {&JobOutputs::flow, "flow", Output::flow},
    {&JobOutputs::occlusion, "occlusion", Output::occlusion},
    {&JobOutputs::objects, "objects", Output::objects},
    {&JobOutputs::meta, "meta", std::nullopt},
    {&JobOutputs::preview, "preview", std::nullopt},
});

/// Those that are wanted.
[[nodiscard]] inline std::vector<std::filesystem::path> data_paths(const JobOutputs& outputs) {
  std::vector<std::filesystem::path> paths;
  for (const DataFile& file : data_files) {
    if (!(outputs.*file.path).empty()) paths.push_back(outputs.*file.path);
  }
  return paths;
}

// (labels.cpp)
void give_classes(const RenderJob& job, Subject& subject);
/// Of patterns that match no node.
void warn_of_patterns(const RenderJob& job, const Subject& subject,
                      std::vector<std::string>& warnings);
[[nodiscard]] std::vector<Keypoint> keypoints_for(const RenderJob& job, const Subject& subject);

// (cameras.cpp)
/// The index of the one that the job looks through, if that is a world's.
[[nodiscard]] std::optional<std::size_t> world_camera_of(const RenderJob& job,
                                                         const Subject& subject);
/// With the job's distortion or panorama.
[[nodiscard]] Viewpoint with_lens(const JobCamera& camera, Viewpoint viewpoint, Size size);
/// Makes the job's camera and size those of a frame. Its aperture and focus stay.
void take_camera(const NerfFrame& frame, RenderJob& job);

/// Starts the context's progress. Returns one for the job's parts, which is cancelled with it.
inline Progress start_job(const JobContext& context) {
  if (context.progress != nullptr) context.progress->start();
  return Progress(context.progress);
}

inline void advance_job(const JobContext& context, double share) {
  if (context.progress != nullptr) context.progress->advance_to(share);
}

// (subject.cpp)
/// A model's new cache entry is left to `writer`, unless that is null.
[[nodiscard]] Subject load_subject(const RenderJob& job, const JobContext& context,
                                   CacheWriter* writer);
void pose_subject(const RenderJob& job, Subject& subject);
void pose_by_clip(const RenderJob& job, Subject& subject);
/// Until the day and the paths of these cameras are over.
[[nodiscard]] Duration world_length(const Setting& setting, std::span<const WorldCamera> cameras);
/// Whether it is a world in which time moves something.
[[nodiscard]] bool is_lively(const Subject& subject);
[[nodiscard]] Environment environment_for(const RenderJob& job, int threads);
/// A world's sky at its time, unless the job has another environment.
[[nodiscard]] std::optional<Environment> sky_for(const RenderJob& job, const Subject& subject);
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
