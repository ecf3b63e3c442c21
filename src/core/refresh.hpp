#pragma once

#include <atomic>
#include <mutex>

#include "core/function_ref.hpp"

namespace spinney {

/// Guards something that is worked out when it is first needed, and again after edits, while any
/// number of threads read its owner. It starts stale, and so does a copy.
class Refresh {
 public:
  Refresh() = default;
  Refresh(const Refresh& /*other*/) {}
  Refresh& operator=(const Refresh&) = delete;

  /// Only while no other thread reads the owner.
  void invalidate() { is_fresh_.store(false, std::memory_order_relaxed); }

  /// Runs `work` if it has not run since `invalidate`. Other callers wait for it.
  void ensure(FunctionRef<void()> work) {
    if (!is_fresh_.load(std::memory_order_acquire)) run(work);
  }

 private:
  void run(FunctionRef<void()> work);

  std::atomic<bool> is_fresh_ = false;
  std::mutex mutex_;
};

}  // namespace spinney
