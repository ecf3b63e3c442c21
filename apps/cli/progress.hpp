#pragma once

#include <chrono>
#include <spinney/core/progress.hpp>
#include <string_view>
#include <thread>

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
  /// From now until `wipe`, shows that share in place of steps, once the work has taken a while.
  void follow(const Progress& progress);
  /// Makes way for a line of text.
  void wipe();

 private:
  void draw(double share, std::string_view figure);

  std::jthread follower_;
  bool is_shown_ = false;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace spinney::cli
