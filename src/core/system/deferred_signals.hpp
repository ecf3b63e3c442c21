#pragma once

namespace spinney {

/// While any of these lives, a SIGINT, SIGTERM or SIGHUP that would end the process waits, and ends
/// it when the last one goes. Signals that the program handles or ignores are left alone.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

  [[nodiscard]] static bool is_any_waiting();
};

}  // namespace spinney
