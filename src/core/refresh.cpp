#include "core/refresh.hpp"

#include "core/parallel.hpp"

namespace spinney {

void Refresh::run(FunctionRef<void()> work) {
  const std::scoped_lock lock(mutex_);
  if (is_fresh_.load(std::memory_order_relaxed)) return;
  // A thread that waits for a parallel loop may be given other work, which could want this lock.
  run_isolated(work);
  is_fresh_.store(true, std::memory_order_release);
}

}  // namespace spinney
