#pragma once

#include <string>
#include <vector>

#include "spinney/core/units.hpp"

namespace spinney::playback {

/// Lays clips out in time. It knows only their names and lengths.
class Sequences {
 public:
  /// Key times are floats, so a clip that was meant to end on a frame misses it by up to this.
  static constexpr Duration slack = frames(0.01);

  struct Moment {
    std::size_t clip = 0;
    double seconds = 0;  ///< It may lie past the clip's end.
  };

  void add_clip(const std::string& name, Duration length);
  /// Returns the new sequence.
  std::size_t cut(std::size_t sequence, Duration first, Duration last);

  /// There must be a clip.
  [[nodiscard]] Moment moment_at(std::size_t sequence, Duration time) const;

  [[nodiscard]] Duration length(std::size_t sequence) const { return sequences_[sequence].length; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const std::vector<std::string>& clip_names() const { return clip_names_; }
  [[nodiscard]] std::size_t sequence_of_clip(std::size_t clip) const {
    return clip_sequences_[clip];
  }

 private:
  struct Segment {
    std::size_t clip = 0;
    Duration start{};  ///< In a cut, it may be before 0.
  };
  struct Sequence {
    std::vector<Segment> segments{};
    Duration length{};
  };

  std::vector<Sequence> sequences_ = {{}};
  std::vector<std::string> names_ = {""};
  std::vector<std::string> clip_names_;
  std::vector<std::size_t> clip_sequences_;
};

}  // namespace spinney::playback
