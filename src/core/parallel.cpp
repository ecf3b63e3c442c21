#include "core/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <optional>
#include <tuple>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/load_guard.hpp"
#include "spinney/core/resources.hpp"

// ThreadSanitizer's, where a program has it.
extern "C" {
[[gnu::weak]] void __tsan_acquire(void* address);  // NOLINT(readability-identifier-naming)
[[gnu::weak]] void __tsan_release(void* address);  // NOLINT(readability-identifier-naming)
}

namespace spinney {
namespace {

/// Whether this thread is at work for some `Workers`.
thread_local bool is_among_workers = false;

/// A fork has none of oneTBB's threads, but may have locks that they held. So if any had been
/// started, it does all of its work on the caller's thread, and never calls oneTBB.
std::atomic<bool> is_fork_of_threads = false;

void expect_threads() {
  [[maybe_unused]] static const int registered =
      ::pthread_atfork(nullptr, nullptr, [] { is_fork_of_threads = true; });
}

/// Hands the caller's load guard on to its tasks. It also tells ThreadSanitizer, which cannot see
/// inside oneTBB, that they come after the caller's work so far and before the rest of it. Tasks
/// stay unordered among themselves.
class ForkAndJoin {
 public:
  ForkAndJoin() { signal(fork_); }
  ForkAndJoin(const ForkAndJoin&) = delete;
  ForkAndJoin& operator=(const ForkAndJoin&) = delete;
  ~ForkAndJoin() { await(join_); }

  void run_task(FunctionRef<void()> task) {
    await(fork_);
    try {
      const ScopedValue among_workers(is_among_workers, true);
      const ScopedValue guarded(LoadGuard::current(), guard_);
      task();
    } catch (...) {
      signal(join_);
      throw;
    }
    signal(join_);
  }

 private:
  static void signal(char& event) {
    if (__tsan_release != nullptr) __tsan_release(&event);
  }
  static void await(char& event) {
    if (__tsan_acquire != nullptr) __tsan_acquire(&event);
  }

  LoadGuard* guard_ = LoadGuard::current();
  char fork_ = 0;
  char join_ = 0;
};

/// For loops outside any `Workers`. Null unless a quota allows fewer CPUs than oneTBB would take.
Workers* workers_within_quota() {
  static Workers* const workers =
      usable_cpus() < tbb::info::default_concurrency() ? new Workers(0) : nullptr;
  return workers;
}

}  // namespace

struct Workers::Arena {
  std::optional<tbb::global_control> more_than_cpus;
  tbb::task_arena tasks;
};

Workers::Workers(int count) : arena_(std::make_unique<Arena>()) {
  if (count < 0 || count > limits::threads) {
    fail("threads is {}, but must be from 0 (one a CPU) to {}", count, limits::threads);
  }
  if (is_fork_of_threads) return;
  const int cpus = tbb::info::default_concurrency();
  // Unless told that it may, oneTBB starts no more threads than there are CPUs, and prints so.
  if (count > cpus) {
    arena_->more_than_cpus.emplace(tbb::global_control::max_allowed_parallelism, count);
  }
  // The program's own limit on oneTBB, if it has set one, stands.
  const auto allowed = static_cast<int>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  arena_->tasks.initialize(std::min(count == 0 ? usable_cpus() : count, allowed));
  if (this->count() > 1) expect_threads();
}

Workers::~Workers() {
  if (is_fork_of_threads) std::ignore = arena_.release();
}

std::size_t Workers::count() const {
  return is_fork_of_threads ? 1 : static_cast<std::size_t>(arena_->tasks.max_concurrency());
}

void Workers::run(FunctionRef<void()> work) {
  if (is_fork_of_threads) return work();
  ForkAndJoin order;
  arena_->tasks.execute([&] { order.run_task(work); });
}

void Workers::for_each(std::size_t count, FunctionRef<void(std::size_t, std::size_t)> body) {
  std::atomic<std::size_t> next = 0;
  const auto take_indices = [&](std::size_t worker) {
    for (std::size_t index = next++; index < count; index = next++) body(index, worker);
  };
  run([&] { parallel_for(std::min(this->count(), count), take_indices); });
}

void run_isolated(FunctionRef<void()> work) {
  if (is_fork_of_threads) return work();
  tbb::this_task_arena::isolate(work);
}

void parallel_for(std::size_t count, FunctionRef<void(std::size_t)> body) {
  if (count <= 1 || is_fork_of_threads) {
    cancellation_point();
    for (std::size_t index = 0; index < count; ++index) {
      if (index > 0) cancellation_point();
      body(index);
    }
    return;
  }
  if (!is_among_workers) expect_threads();
  if (Workers* workers = is_among_workers ? nullptr : workers_within_quota()) {
    workers->run([&] { parallel_for(count, body); });
    return;
  }
  std::mutex mutex;
  std::exception_ptr error;
  std::atomic<std::size_t> first_failed = count;
  const auto try_index = [&](std::size_t index) {
    if (index > first_failed) return;
    try {
      cancellation_point();
      body(index);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (index < first_failed) {
        first_failed = index;
        error = std::current_exception();
      }
    }
  };
  {
    ForkAndJoin order;
    tbb::parallel_for(std::size_t{0}, count,
                      [&](std::size_t index) { order.run_task([&] { try_index(index); }); });
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace spinney
