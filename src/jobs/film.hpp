#pragma once

#include "jobs/steps.hpp"
#include "spinney/engine/ground.hpp"

namespace spinney {

/// The pictures of one run, which may be a single still: poses the subject for each, and gives the
/// options to draw it with.
class Film {
 public:
  /// Finds the camera.
  Film(const RenderJob& job, RenderOptions options, Engine& engine, Subject& subject);
  Film(const Film&) = delete;
  Film& operator=(const Film&) = delete;
  /// Takes its ground out of the scene again.
  ~Film();

  [[nodiscard]] std::size_t frame_count() const { return frame_count_; }

  /// The options' camera is a `Viewpoint`. Their shutter is good while this lives.
  [[nodiscard]] RenderOptions prepare_frame(std::size_t frame);
  /// How many may be prepared and then drawn in one call. More than one if only the camera moves.
  [[nodiscard]] std::size_t frames_at_once() const;
  /// Draws the frames that were prepared last, from `first` on, with their options.
  void draw(std::size_t first, std::span<const RenderOptions> frames,
            const std::vector<Output>& outputs, std::span<Rendering> renderings);

  /// The job's target, or else the centre of all that the subject does.
  [[nodiscard]] DVec3 center();
  /// Where the camera is at a frame, or between two. The subject must be posed for it.
  [[nodiscard]] Viewpoint viewpoint_at(double frame) const;

 private:
  void remove_ground();
  /// The moment that the frame's flow leads to.
  [[nodiscard]] Snapshot snapshot_for(std::size_t frame);
  /// Of the clip, or of a world's day and the path of the job's camera.
  [[nodiscard]] Duration length_of_play() const;
  void count_frames();
  void measure();
  void pose(std::size_t frame);
  /// Also moves a still's clip, about the time that it has.
  void pose_between_frames(double frame);
  /// The one of the job's `transforms`, if it has any.
  [[nodiscard]] const NerfFrame* listed_camera_at(double frame) const;
  [[nodiscard]] DepthOfField depth_of_field_for(const Viewpoint& viewpoint, Length aperture);
  /// The turntable's turn of the camera, about the vertical through `axis_`.
  [[nodiscard]] Transform turn_at(double frame) const;
  [[nodiscard]] Viewpoint frame_all(const Orbit& orbit);

  const RenderJob& job_;
  Engine& engine_;
  Subject& subject_;
  RenderOptions options_;
  std::size_t frame_count_ = 1;
  Duration clip_length_;
  Duration start_;
  bool has_time_ = false;  ///< Whether time moves anything of the subject.
  bool plays_ = false;
  std::vector<NerfFrame> cameras_;
  std::optional<Box> box_;  ///< Around all poses, once that is needed.
  DVec3 axis_{0};
  GroundOptions ground_options_;
  Entity ground_;
  Assets assets_without_ground_;  ///< Each ground adds assets, which must not pile up.
};

}  // namespace spinney
