#pragma once

#include <atomic>

namespace spinney {

/// Lets other threads follow a load or a picture, and cancel it. Give its address in the options;
/// it must outlive the call. Any number of threads may use it at once.
class Progress {
 public:
  Progress() = default;
  /// For one part of some work: cancelling `whole`, which may be null, cancels this too.
  explicit Progress(const Progress* whole) : whole_(whole) {}
  /// Likewise, and as this goes from 0 to 1, it advances `whole` from `first` to `end`.
  Progress(Progress* whole, double first, double end)
      : whole_(whole), advanced_(whole), first_(first), end_(end) {}

  /// The work soon throws an `Error` that says so, and so does all later work that is given this.
  void cancel() { is_cancelled_ = true; }
  [[nodiscard]] bool is_cancelled() const {
    return is_cancelled_ || (whole_ != nullptr && whole_->is_cancelled());
  }

  /// Roughly how much is done. It is 0 when a call starts, never falls, and is 1 when that returns.
  [[nodiscard]] double share() const { return share_; }

  // For the side that does the work.
  void start() { share_ = 0; }
  void advance_to(double share) {
    double before = share_;
    while (before < share && !share_.compare_exchange_weak(before, share)) continue;
    if (advanced_ != nullptr) advanced_->advance_to(first_ + (end_ - first_) * share);
  }

 private:
  const Progress* whole_ = nullptr;
  Progress* advanced_ = nullptr;
  double first_ = 0;
  double end_ = 1;
  std::atomic<bool> is_cancelled_ = false;
  std::atomic<double> share_ = 0;
};

}  // namespace spinney
