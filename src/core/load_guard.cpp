#include "core/load_guard.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace spinney {

std::string Allowance::overrun_by(double milliseconds, double taken_bytes) const {
  if (milliseconds > 1000 * time.in_seconds()) {
    return fmt::format("it was stopped at its time limit of {} s (`limits.time`)",
                       time.in_seconds());
  }
  if (!(taken_bytes > static_cast<double>(bytes))) return {};
  return fmt::format("it was stopped at its memory limit of {} MiB (`limits.memory_bytes`)",
                     bytes >> 20);
}

LoadGuard*& LoadGuard::current() {
  thread_local LoadGuard* guard = nullptr;
  return guard;
}

void LoadGuard::run(FunctionRef<void()> work) {
  const ScopedValue guarded(current(), this);
  try {
    if (progress != nullptr) progress->start();
    cancellation_point();
    work();
    cancellation_point();
    report_progress(1);
  } catch (const LoadStopped& stop) {
    throw stop.error;
  }
}

void cancellation_point() { check_memory(-INFINITY); }

void check_memory(double bytes) {
  const LoadGuard* guard = LoadGuard::current();
  if (guard == nullptr) return;
  if (guard->progress != nullptr && guard->progress->is_cancelled()) {
    refuse_load("it was cancelled", ErrorKind::cancelled);
  }
  const std::string cause =
      guard->allowance.overrun_by(guard->clock.milliseconds(), guard->claimed_bytes + bytes);
  if (!cause.empty()) refuse_load(cause);
}

void claim_memory(double bytes) {
  if (LoadGuard* guard = LoadGuard::current()) guard->claimed_bytes += bytes;
  check_memory(0);
}

void refuse_load(const std::string& cause, ErrorKind kind) {
  if (LoadGuard::current() != nullptr) throw LoadStopped(Error(cause, kind));
  throw Error(cause, kind);
}

void report_progress(double share) {
  const LoadGuard* guard = LoadGuard::current();
  if (guard != nullptr && guard->progress != nullptr) guard->progress->advance_to(share);
}

void parallel_step(std::size_t count, double share, FunctionRef<void(std::size_t)> body) {
  const LoadGuard* guard = LoadGuard::current();
  const double before =
      guard != nullptr && guard->progress != nullptr ? guard->progress->share() : 0;
  std::atomic<std::size_t> done = 0;
  parallel_for(count, [&](std::size_t index) {
    body(index);
    report_progress(before +
                    (share - before) * static_cast<double>(++done) / static_cast<double>(count));
  });
}

}  // namespace spinney
