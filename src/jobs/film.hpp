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

  /// The options' camera is a `Viewpoint`.
  [[nodiscard]] RenderOptions prepare_frame(std::size_t frame);

 private:
  void remove_ground();
  void count_frames();
  void pose(std::size_t frame);
  /// The turntable's turn of the camera, about the vertical through `axis_`.
  [[nodiscard]] Transform turn_at(std::size_t frame) const;
  [[nodiscard]] Viewpoint frame_all(const Orbit& orbit, const Box& box);

  const RenderJob& job_;
  Engine& engine_;
  Subject& subject_;
  RenderOptions options_;
  std::size_t frame_count_ = 1;
  Duration clip_length_;
  bool plays_ = false;
  DVec3 axis_{0};
  GroundOptions ground_options_;
  Entity ground_;
  Assets assets_without_ground_;  ///< Each ground adds assets, which must not pile up.
};

}  // namespace spinney
