
#include <unistd.h>

#include <condition_variable>
#include <mutex>

#include "core/lap_clock.hpp"
#include "core/system/child_process.hpp"
#include "formats/common/budget.hpp"
#include "jobs/steps.hpp"

namespace spinney {

std::jthread start_watchdog(const RenderJob& job, const JobContext& context) {
  if (!context.on_overrun) return {};
  const auto watch = [&job, &context, allowance = allowance_of(job.loading.limits),
                      clock = LapClock(),
                      before = resident_bytes_of(::getpid())](const std::stop_token& stop) {
    constexpr std::chrono::milliseconds between_looks(5);
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    while (!alarm.wait_for(lock, stop, between_looks, [&] { return stop.stop_requested(); })) {
      const std::string cause =
          allowance.overrun_by(clock.milliseconds(), resident_bytes_of(::getpid()) - before);
      if (cause.empty()) continue;
      context.on_overrun(Error(one_line(subject_name(job) + ": " + cause), ErrorKind::limit));
      return;
    }
  };
  return std::jthread(watch);
}

}  // namespace spinney
