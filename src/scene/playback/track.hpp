#pragma once

#include <span>
#include <string>
#include <vector>

#include "scene/playback/rig.hpp"

namespace spinney::playback {

/// A number that goes to a goal at an even pace.
class Fade {
 public:
  explicit Fade(double value) : value_(value), goal_(value) {}

  void head_for(double goal, Duration time);
  void advance(Duration elapsed);
  void finish() { head_for(goal_, {}); }

  [[nodiscard]] double value() const { return value_; }
  /// Over the last `advance`.
  [[nodiscard]] double mean() const { return mean_; }
  [[nodiscard]] bool is_over() const { return left_ == Duration(); }

 private:
  double value_;
  double goal_;
  double mean_ = 0;
  Duration left_;
};

struct Marker {
  double time = 0;
  std::string name{};
};

/// How a playhead moved, in seconds. A ping-pong's way back follows its way out, as one period.
struct Stride {
  double from = 0;
  double to = 0;
  double wraps = 0;  ///< How often it passed the period's end; backward, it is negative.
  double distance = 0;
  bool includes_start = false;  ///< Whether a marker at `from` is passed too.
  bool ends = false;
};

/// The time of one track.
class Playhead {
 public:
  /// At the start, or for a negative speed at the end.
  Playhead(PlayMode mode, Duration length, double speed);

  /// It is held to the sequence's ends.
  void seek(Duration time);
  void set_speed(double speed);
  /// Sequence 0 grows as clips are added.
  void lengthen(Duration length);
  /// By so many seconds of the sequence, whatever the speed.
  void move(double distance);

  [[nodiscard]] PlayMode mode() const { return mode_; }
  [[nodiscard]] double speed() const { return speed_; }
  [[nodiscard]] Duration length() const { return seconds(length_); }
  [[nodiscard]] Duration time() const { return time_at(position_); }
  [[nodiscard]] Duration time_at(double position) const;
  [[nodiscard]] bool has_ended() const { return has_ended_; }
  /// Of the last `move`.
  [[nodiscard]] const Stride& stride() const { return stride_; }

  /// Adds what the last `move` passed, which took `elapsed`, as changed copies of `like`.
  void add_events(std::span<const Marker> markers, const AnimationEvent& like, Duration elapsed,
                  std::vector<AnimationEvent>& events) const;

 private:
  [[nodiscard]] double period() const {
    return mode_ == PlayMode::ping_pong ? 2 * length_ : length_;
  }
  [[nodiscard]] bool is_at_end() const { return position_ == (speed_ < 0 ? 0 : length_); }
  /// For each time that the last `move` passed a position, the share of the move before it.
  [[nodiscard]] std::vector<double> passes_of(double position, bool includes_start) const;

  PlayMode mode_;
  double length_;
  double speed_;
  double position_;
  bool is_fresh_ = true;  ///< It has not moved since it was put where it is.
  bool has_ended_ = false;
  Stride stride_;
};

struct Track {
  std::size_t sequence = 0;
  Playhead playhead;
  Fade weight{1};
  int layer = 0;
  NodeMask mask{};
  bool is_synchronized = false;
  bool is_fading_out = false;
};

}  // namespace spinney::playback
