#pragma once

#include <algorithm>
#include <array>

namespace spinney::viewer {

/// Chooses how coarsely to draw while things move, so that frames keep coming.
class Pacer {
 public:
  struct Quality {
    int divisor;  ///< Of the window's sides.
    bool has_samples;
    bool has_shadows;

    bool operator==(const Quality&) const = default;
  };

  static constexpr Quality whole = {1, true, true};

  [[nodiscard]] Quality while_moving() const { return steps[step_]; }

  /// Of a frame at that quality. The two limits are far apart, so that it does not flicker.
  void note_time(double milliseconds) {
    constexpr double too_slow = 50;
    constexpr double quick = 18;
    if (milliseconds > too_slow) {
      step_ = std::min(step_ + (milliseconds > 3 * too_slow ? 2 : 1), steps.size() - 1);
    }
    if (milliseconds < quick && step_ > 0) --step_;
  }

 private:
  static constexpr std::array<Quality, 6> steps = {{whole,
                                                    {1, false, true},
                                                    {2, false, true},
                                                    {3, false, true},
                                                    {3, false, false},
                                                    {5, false, false}}};

  std::size_t step_ = 0;
};

}  // namespace spinney::viewer
