#include "core/system/deferred_signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>

namespace spinney {
namespace {

std::mutex holders_mutex;
int holder_count = 0;
std::atomic<pid_t> holding_process = 0;
std::atomic<int> waiting_signal = 0;

void defer_signal(int number) {
  waiting_signal = number;
  if (::getpid() == holding_process) return;
  // A fork has the handler, but not the thread that would have taken it away.
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void replace_handlers(void (*from)(int), void (*to)(int)) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    ::sigaction(number, nullptr, &action);
    if (action.sa_handler != from) continue;
    action.sa_handler = to;
    action.sa_flags = SA_RESTART;
    ::sigaction(number, &action, nullptr);
  }
}

}  // namespace

DeferredSignals::DeferredSignals() {
  const std::scoped_lock lock(holders_mutex);
  holding_process = ::getpid();
  if (holder_count++ == 0) replace_handlers(SIG_DFL, defer_signal);
}

DeferredSignals::~DeferredSignals() {
  const std::scoped_lock lock(holders_mutex);
  if (--holder_count > 0) return;
  replace_handlers(defer_signal, SIG_DFL);
  if (const int number = waiting_signal.exchange(0); number != 0) ::kill(::getpid(), number);
}

bool DeferredSignals::is_any_waiting() { return waiting_signal != 0; }

}  // namespace spinney
