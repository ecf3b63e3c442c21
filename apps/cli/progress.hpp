#pragma once

#include <cstddef>

#include "stopwatch.hpp"

namespace spinney::cli {

/// A bar on standard error, if that is a terminal and there is more than one step. It wipes itself
/// away.
class ProgressBar {
 public:
  explicit ProgressBar(std::size_t steps);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(std::size_t done) const;
  /// Makes way for a line of text.
  void wipe() const;

 private:
  std::size_t steps_;
  bool is_shown_;
  Stopwatch stopwatch_;
};

}  // namespace spinney::cli
