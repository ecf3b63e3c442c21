#include "watchdog.hpp"

#include <unistd.h>

#include <condition_variable>
#include <mutex>

#include "core/child_process.hpp"
#include "core/limits.hpp"
#include "stopwatch.hpp"
#include "text.hpp"

namespace spinney::cli {

std::jthread start_watchdog(const Request& request) {
  const auto watch = [name = request.subject_name(), allowance = allowance_of(request),
                      stopwatch = Stopwatch(),
                      before = resident_bytes_of(::getpid())](const std::stop_token& stop) {
    constexpr std::chrono::milliseconds between_looks(5);
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    while (!alarm.wait_for(lock, stop, between_looks, [&] { return stop.stop_requested(); })) {
      const bool is_late = stopwatch.milliseconds() > 1000 * allowance.time.in_seconds();
      if (!is_late && resident_bytes_of(::getpid()) <= before + allowance.bytes) continue;
      complain(name + ": " + (is_late ? allowance.out_of_time() : allowance.out_of_memory()));
      ::_exit(1);
    }
  };
  return std::jthread(watch);
}

Allowance allowance_of(const Request& request) {
  const LoadLimits& given = request.loading.limits;
  return {given.time, given.memory_bytes.value_or(limits::default_load_memory())};
}

}  // namespace spinney::cli
