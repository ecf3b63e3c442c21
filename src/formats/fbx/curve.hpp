#pragma once

#include <span>

#include "formats/fbx/objects.hpp"

namespace spinney::fbx {

/// One number over time, in seconds: steps, lines and cubic Béziers between keys.
class Curve {
 public:
  /// From version 7's AnimationCurve, or a Channel of version 6's Take. It may have no keys.
  Curve(const Objects& objects, const Record& record);

  [[nodiscard]] bool empty() const { return keys_.empty(); }
  [[nodiscard]] double first_time() const { return keys_.front().time; }
  [[nodiscard]] double last_time() const { return keys_.back().time; }
  [[nodiscard]] bool goes_on() const { return before_.mode != 'C' || after_.mode != 'C'; }

  [[nodiscard]] double at(double time) const;

  /// Appends the times within the range between which it is smooth.
  void add_times(double start, double end, std::vector<double>& times) const;

 private:
  enum class Segment : std::uint8_t { hold, jump, line, cubic };
  /// Where a key's slopes come from.
  enum class Tangent : std::uint8_t { stated, smooth, level_if_held, clamped, tcb };

  /// All but the time and the value are of the segment that follows it.
  struct Key {
    double time = 0;
    double value = 0;
    Segment segment = Segment::line;
    Tangent tangent = Tangent::stated;
    /// At the segment's two ends. For `tcb`, they are first the tension, continuity and bias.
    Vec3 slopes{0};
    Vec2 weights{1.0f / 3};  ///< How far into the segment each handle reaches.
  };

  /// The letter is the file's: constant, repeat, mirror, keep the slope, or repeat and add up.
  struct Extrapolation {
    char mode = 'C';
    double repeats = INFINITY;
  };

  void read_arrays(const Document& document, const Record& record);
  void read_list(const Document& document, const Record& record);
  void compute_slopes();
  [[nodiscard]] double between_keys(double time) const;

  std::vector<Key> keys_;
  Extrapolation before_;
  Extrapolation after_;
};

}  // namespace spinney::fbx
