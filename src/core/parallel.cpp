#include "core/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <optional>

#include "core/fail.hpp"
#include "core/limits.hpp"

namespace spinney {

struct Workers::Arena {
  std::optional<tbb::global_control> more_than_cpus;
  tbb::task_arena tasks;
};

Workers::Workers(int count) : arena_(std::make_unique<Arena>()) {
  if (count < 0 || count > limits::threads) {
    fail("threads is {}, but must be from 0 (one a CPU) to {}", count, limits::threads);
  }
  const int cpus = tbb::info::default_concurrency();
  // Unless told that it may, oneTBB starts no more threads than there are CPUs, and prints so.
  if (count > cpus) {
    arena_->more_than_cpus.emplace(tbb::global_control::max_allowed_parallelism, count);
  }
  // The program's own limit on oneTBB, if it has set one, stands.
  const auto allowed = static_cast<int>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  arena_->tasks.initialize(std::min(count == 0 ? cpus : count, allowed));
}

Workers::~Workers() = default;

std::size_t Workers::count() const {
  return static_cast<std::size_t>(arena_->tasks.max_concurrency());
}

void Workers::run(FunctionRef<void()> work) { arena_->tasks.execute(work); }

void Workers::for_each(std::size_t count, FunctionRef<void(std::size_t, std::size_t)> body) {
  std::atomic<std::size_t> next = 0;
  const auto take_indices = [&](std::size_t worker) {
    for (std::size_t index = next++; index < count; index = next++) body(index, worker);
  };
  run([&] { parallel_for(std::min(this->count(), count), take_indices); });
}

void parallel_for(std::size_t count, FunctionRef<void(std::size_t)> body) {
  if (count <= 1) {
    if (count == 1) body(0);
    return;
  }
  std::mutex mutex;
  std::exception_ptr error;
  std::atomic<std::size_t> first_failed = count;
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
    if (index > first_failed) return;
    try {
      body(index);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (index < first_failed) {
        first_failed = index;
        error = std::current_exception();
      }
    }
  });
  if (error) std::rethrow_exception(error);
}

}  // namespace spinney
