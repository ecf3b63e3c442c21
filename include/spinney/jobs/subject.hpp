#pragma once

#include "spinney/effects/effect.hpp"
#include "spinney/jobs/render_job.hpp"
#include "spinney/scene/instantiate.hpp"
#include "spinney/world/world.hpp"

// The steps of a `RenderJob`, for a program that loads once and draws many times.

namespace spinney {

/// What a job works on: a model, an effect or a world, in a scene of its own. An effect plays on
/// the root, and a world's field is there.
struct Subject {
  Assets assets;
  Scene scene;
  std::optional<Model> model;
  std::optional<Setting> setting;  ///< Of a world.
  WorldInstance world{};           ///< Likewise.
  ModelInstance instance;          ///< Its cameras are in step with the model's, or the world's.
  bool has_clip = false;           ///< Whether one poses it. An effect counts as one.
  Entity sun;                      ///< The job's.
  double load_ms = 0;

  [[nodiscard]] const Field* field() const { return scene.field(instance.root); }
  [[nodiscard]] const Effect* effect() const { return scene.effect(instance.root); }
  [[nodiscard]] Effect* effect() { return scene.effect(instance.root); }
  [[nodiscard]] std::span<const std::filesystem::path> side_files() const;
  [[nodiscard]] std::span<const std::string> side_file_names() const;
  /// A camera's own name, or else its node's.
  [[nodiscard]] std::string camera_name(std::size_t index) const;

  /// Of the clip that poses it. A world's is that of its day or its longest path, or else 0.
  [[nodiscard]] Duration clip_length() const;
  [[nodiscard]] Duration time() const;
  /// The time is held at a clip's ends, but an effect or a world may go on past its length.
  void set_time(Duration time);
};

/// Loads the job's file, and gives it the job's lights and pose.
[[nodiscard]] Subject load_subject(const RenderJob& job, const JobContext& context = {});
/// Likewise for a world in memory.
[[nodiscard]] Subject make_subject(const RenderJob& job, World world);

/// Draws a subject that was made for a job with the same file, lights, seed, classes, hour
/// and `normalize`. A job that names no clip and no time takes the pose that it has, and a film
/// leaves it as it found it.
RenderResult run_job(const RenderJob& job, Subject& subject, Engine& engine,
                     const JobContext& context = {});

/// All but the camera, with the defaults that suit the subject. It loads the job's environment and
/// backplate.
[[nodiscard]] RenderOptions options_for(const RenderJob& job, const Subject& subject);

/// For a picture of this size. `center` is what an eye without a target looks at. It knows nothing
/// of `transforms`, distortion and panoramas, which `run_job` adds.
[[nodiscard]] CameraChoice camera_for(const RenderJob& job, const Subject& subject, Size size,
                                      const DVec3& center);

/// What a user should be told of the subject as it is now.
[[nodiscard]] std::vector<std::string> warnings_of(const RenderJob& job, const Subject& subject);

/// Around the subject in each of these poses.
[[nodiscard]] Box bounds_of_poses(const Subject& subject, std::size_t count,
                                  const std::function<void(std::size_t)>& pose);

/// Stands in for a playing effect when a camera is sought, since that would otherwise be played
/// again for each side of the picture.
[[nodiscard]] Subject box_in_place_of(const Box& box);

}  // namespace spinney
