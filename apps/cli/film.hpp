#pragma once

#include "subject.hpp"

namespace spinney::cli {

/// Around the subject in each of these poses.
[[nodiscard]] Box bounds_of_poses(const Subject& subject, std::size_t count,
                                  const std::function<void(std::size_t)>& pose);

/// A scene that stands for a playing effect when a camera is sought, since it would otherwise be
/// played again for each side of the picture.
[[nodiscard]] Subject box_in_place_of(const Box& box);

/// The pictures of one run, which may be a single still: poses the subject for each, and gives the
/// options to draw it with.
class Film {
 public:
  /// Finds the camera.
  Film(const Request& request, Engine& engine, Subject& subject);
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

  const Request& request_;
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

}  // namespace spinney::cli
