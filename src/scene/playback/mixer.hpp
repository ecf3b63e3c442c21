#pragma once

#include "scene/playback/blend.hpp"

namespace spinney::playback {

/// The tracks of one copy of a model. It trusts its arguments, and changes the scene only in
/// `apply`, `advance` and `finish_step`.
class Mixer {
 public:
  enum class Others : std::uint8_t { stay, fade_out };

  Mixer(const Model& model, ModelParts parts);

  /// Returns the first new sequence.
  std::size_t add_clips_of(const Model& other);

  /// Starts a track. `others` are those of its layer.
  void play(const Scene& scene, std::size_t sequence, const PlayOptions& options, Others others);
  void set_stopped(bool is_stopped) { is_stopped_ = is_stopped; }
  /// Null if the sequence has none that stays.
  [[nodiscard]] Track* find_track(std::size_t sequence);
  /// Takes those that are synchronized with it along.
  void seek(Track& track, Duration time);
  /// Ends all fades, and seeks the main track. With a sequence, that becomes the only track.
  void show(std::optional<std::size_t> sequence, Duration time);
  void add_marker(std::size_t sequence, Marker marker);
  void set_root_motion(const std::optional<RootMotionOptions>& options);

  /// `step`, and then `finish_step`.
  void advance(Scene& scene, Entity root, Duration elapsed);
  /// Moves the tracks on and blends them. It reads no scene, so many mixers can step at once.
  void step(Duration elapsed);
  /// Gives the scene the travel and the pose of the last `step`.
  void finish_step(Scene& scene, Entity root);
  /// Poses the model, unless it has never had a track.
  void apply(Scene& scene);

  [[nodiscard]] bool is_playing() const;
  /// Whether the last `step` moved the tracks.
  [[nodiscard]] bool has_moved() const { return has_moved_; }
  [[nodiscard]] AnimationState state() const;
  [[nodiscard]] std::span<const Track> tracks() const { return tracks_; }
  [[nodiscard]] std::span<const AnimationEvent> events() const { return events_; }
  [[nodiscard]] const RootMotion& root_motion() const { return root_motion_; }

  Rig rig;
  Sequences sequences;

 private:
  void list_new_clips();
  void drop_faded_tracks();
  void blend();
  /// Of the synchronized tracks.
  [[nodiscard]] double loops_a_second() const;

  std::vector<Track> tracks_;  ///< By layer, and then by age.
  bool is_stopped_ = true;
  bool has_posed_ = false;
  bool has_moved_ = false;
  Blender blender_;
  Pose held_pose_;  ///< That the model stood in when it began to play.
  Fade held_share_{0};
  std::map<std::size_t, std::vector<Marker>> markers_;  ///< By sequence.
  std::vector<AnimationEvent> events_;
  std::optional<RootMotionSplitter> splitter_;
  Travel travel_;
  RootMotion root_motion_;
};

/// The track goes once it has no weight.
void fade_out(Track& track, Duration time);

}  // namespace spinney::playback
