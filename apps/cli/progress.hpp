#pragma once

#include <chrono>

namespace spinney::cli {

/// A bar on standard error, if that is a terminal and there is more than one step. It wipes itself
/// away.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { wipe(); }

  void show(std::size_t done, std::size_t steps);
  /// Makes way for a line of text.
  void wipe();

 private:
  bool is_shown_ = false;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace spinney::cli
