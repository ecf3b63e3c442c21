#pragma once

#include "spinney/assets/joint.hpp"
#include "spinney/engine/nerf.hpp"
#include "spinney/engine/opencv.hpp"
#include "spinney/foliage/field.hpp"
#include "spinney/formats/load_model.hpp"
#include "spinney/jobs/context.hpp"

namespace spinney {

enum class Projection : std::uint8_t { perspective, orthographic, panorama };

/// At most one of `orbit`, `eye`, `pose`, `name` and `transforms` may be set. With none, a world's
/// first camera is used, or else the default orbit.
struct JobCamera {
  std::optional<Orbit> orbit{};
  std::optional<DVec3> eye{};
  std::optional<DVec3> target{};  ///< For `eye` or `radius`. Without it, the subject's centre.
  std::optional<OpenCvPose> pose{};
  std::optional<std::string> name{};       ///< Of one of the file's cameras, or its index.
  std::optional<Angle> fov{};              ///< Vertical.
  std::optional<Intrinsics> intrinsics{};  ///< For `eye` or `pose`.
  std::filesystem::path transforms{};      ///< NeRF's transforms.json. Each camera is a frame.
  std::optional<Length> radius{};          ///< Of the orbit.
  /// An orthographic `eye` has the scale that the field of view has at the target.
  Projection projection = Projection::perspective;
  OpenCvDistortion distortion = OpenCvDistortion();
  std::optional<Length> aperture{};  ///< As in `DepthOfField`.
  std::optional<Length> focus{};     ///< Without it, the depth of the target.
};

/// A directional light, from where `direction_at` says.
struct JobSun {
  Angle azimuth{};
  Angle elevation{};
  float lux = 1;
};

/// A job is a film if `is_film`, `is_turntable`, `duration` or `JobCamera::transforms` is set, or
/// if the picture's name has a place for a number, such as `%04d`.
struct JobMotion {
  std::optional<NameOrIndex> clip{};  ///< Without it, the first, if there is a time or a film.
  std::optional<Duration> time{};     ///< In the clip, the effect or the world.
  std::uint32_t seed = 0;             ///< For an effect.
  bool is_film = false;
  bool is_turntable = false;  ///< The camera goes once round the subject.
  double fps = 30;
  /// Without it, the clip's, or that of a world's day or camera path, or else about 4 s.
  std::optional<Duration> duration{};
  double shutter = 0;  ///< For motion blur: the share of a frame's time that is exposed, up to 1.
  std::optional<Duration> flow_to{};  ///< From each frame, either way. Without it, one frame on.
  std::vector<JointValue> joints{};   ///< Of a robot, as for `set_joints`.
};

/// A pattern is a node's name, or one with the wildcards of a shell, in any letter case.
struct JobClass {
  std::string pattern{};  ///< If it is empty, the whole subject.
  std::uint32_t label = 0;
};

struct JobKeypoint {
  std::string pattern{};  ///< There is one on each such node. If it is empty, in world space.
  DVec3 position{0};
};

struct JobLabels {
  IdsOf ids_of = IdsOf::parts;
  std::vector<JobClass> classes{};       ///< Of two for one node, the later counts.
  std::vector<JobKeypoint> keypoints{};  ///< They go into `JobOutputs::meta`.
  Length keypoint_radius{};              ///< As in `Keypoint`.
  std::vector<Output> previewed{};       ///< If there are none, those that are written.
};

/// Empty where a file is not wanted. docs/labels.md describes each.
struct JobOutputs {
  std::filesystem::path picture{};  ///< PNG, JPEG or WebP, or for a film MP4.
  std::filesystem::path depth{};    ///< An output's file has one of its `endings_for`.
  std::filesystem::path ids{};
  std::filesystem::path normals{};
  std::filesystem::path meta{};  ///< JSON.
  std::filesystem::path radiance{};
  std::filesystem::path labels{};
  std::filesystem::path triangles{};
  std::filesystem::path barycentrics{};
  std::filesystem::path coordinates{};
  std::filesystem::path base_color{};
  std::filesystem::path flow{};
  std::filesystem::path occlusion{};
  std::filesystem::path objects{};     ///< JSON.
  std::filesystem::path preview{};     ///< A picture.
  std::filesystem::path transforms{};  ///< NeRF's, with the cameras of all frames.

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
  bool normalize = false;  ///< A model, in its rest pose, as `normalize_model` does.
  /// A photograph in place of the background. Without a size, the picture takes its size.
  std::filesystem::path backplate{};
  int blur_samples = RenderOptions::usual_blur_samples;
  JobLabels labels{};
  Quality quality = Quality::fast;
  Tracing tracing{};
  std::optional<double> hour{};  ///< Of a world's day, as for `set_hour`.
};

struct RenderResult {
  Image picture{};  ///< The last. It is empty if only data was asked for.
  std::size_t frame_count = 0;
  std::vector<std::filesystem::path> files{};  ///< In the order that they were written.
  std::vector<std::string> warnings{};
  std::vector<NerfFrame> cameras{};  ///< Of each frame, with the paths that it was written to.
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
