#pragma once

#include "spinney/engine/opencv.hpp"
#include "spinney/foliage/field.hpp"
#include "spinney/formats/load_model.hpp"
#include "spinney/jobs/context.hpp"

namespace spinney {

/// At most one of `orbit`, `eye`, `pose` and `name` may be set. With none, a world's first camera
/// is used, or else the default orbit.
struct JobCamera {
  std::optional<Orbit> orbit{};
  std::optional<DVec3> eye{};
  std::optional<DVec3> target{};  ///< For `eye`. Without it, the subject's centre.
  std::optional<OpenCvPose> pose{};
  std::optional<std::string> name{};       ///< Of one of the file's cameras, or its index.
  std::optional<Angle> fov{};              ///< Vertical.
  std::optional<Intrinsics> intrinsics{};  ///< For `eye` or `pose`.
};

/// A directional light, from where `direction_at` says.
struct JobSun {
  Angle azimuth{};
  Angle elevation{};
  float lux = 1;
};

/// A job is a film if `is_film`, `is_turntable` or `duration` is set, or if the picture's name has
/// a place for a number, such as `%04d`.
struct JobMotion {
  std::optional<NameOrIndex> clip{};  ///< Without it, the first, if there is a time or a film.
  std::optional<Duration> time{};     ///< In the clip or the effect.
  std::uint32_t seed = 0;             ///< For an effect.
  bool is_film = false;
  bool is_turntable = false;  ///< The camera goes once round the subject.
  double fps = 30;
  std::optional<Duration> duration{};  ///< Without it, the clip's, or about 4 s for a turntable.
};

/// Empty where a file is not wanted. docs/command-line.md describes each.
struct JobOutputs {
  std::filesystem::path picture{};  ///< PNG, JPEG or WebP.
  std::filesystem::path depth{};    ///< These three are NumPy files.
  std::filesystem::path ids{};
  std::filesystem::path normals{};
  std::filesystem::path meta{};  ///< JSON.

  bool operator==(const JobOutputs&) const = default;
};

/// A picture or a film of one file, as `spinney render` makes it.
struct RenderJob {
  std::filesystem::path model{};  ///< Or an effect, or a world's folder.
  JobOutputs outputs{};           ///< With none, the picture is only in the result.
  /// Without it, 1024 pixels on the longer side, in the shape of a named camera or else square.
  std::optional<Size> size{};
  int samples = 4;
  std::optional<Background> background{};  ///< Without it, transparent, or a world's sky.
  ToneMap tone_map = ToneMap::neutral;
  std::optional<float> exposure{};
  JobCamera camera{};
  /// "studio", "none" or a panorama's path. If empty, the studio, or a world's sky.
  std::string environment{};
  std::optional<JobSun> sun{};
  bool model_lights = true;
  std::optional<bool> shadows{};  ///< Without it, only a world has them.
  bool ground = false;            ///< As `add_ground`.
  JobMotion motion{};
  LoadOptions loading{};  ///< Its threads also draw.
  Streaming streaming{};
  std::optional<VulkanOptions> vulkan{};  ///< Without them, the CPU draws.
  std::optional<float> point_size{};      ///< These two are as in `InstantiateOptions`.
  bool lines = true;
};

struct RenderResult {
  Image picture{};  ///< The last. It is empty if only data was asked for.
  std::size_t frame_count = 0;
  std::vector<std::filesystem::path> files{};  ///< In the order that they were written.
  std::vector<std::string> warnings{};
};

/// Throws for options that are out of range or do not go together. It reads no file. `run_job`
/// calls it.
void check_job(const RenderJob& job);

/// A frame's files are written together or not at all, and never over an input. Any number of
/// threads may run jobs at once.
RenderResult run_job(const RenderJob& job, const JobContext& context = {});

/// With the job's renderer and threads.
[[nodiscard]] Engine make_engine(const RenderJob& job, const JobContext& context = {});

}  // namespace spinney
