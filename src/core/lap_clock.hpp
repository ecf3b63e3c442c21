#pragma once

#include <chrono>
#include <utility>

namespace spinney {

class LapClock {
 public:
  /// Since it was made, or since the last lap.
  [[nodiscard]] double milliseconds() const { return LapClock(*this).lap(); }

  /// The milliseconds since the last call, or since it was made.
  double lap() {
    const Clock::time_point start = std::exchange(start_, Clock::now());
    return std::chrono::duration<double, std::milli>(start_ - start).count();
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
};

}  // namespace spinney
