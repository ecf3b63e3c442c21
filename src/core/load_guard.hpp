#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "core/function_ref.hpp"
#include "core/lap_clock.hpp"
#include "spinney/core/error.hpp"
#include "spinney/core/progress.hpp"
#include "spinney/core/units.hpp"

// Holds a load to its limits on time and memory, and lets it be cancelled. Code at any depth calls
// the functions below, which find the guard through their thread; `parallel_for` hands it on to its
// tasks. Outside a load they do nothing.

namespace spinney {

/// What some work may take.
struct Allowance {
  Duration time;
  std::uint64_t bytes = 0;

  /// The cause of an error, for work that has taken more than this. Otherwise it is empty.
  [[nodiscard]] std::string overrun_by(double milliseconds, double taken_bytes) const;
};

/// It is no `Error`, so that code which turns a faulty texture into a warning lets it pass.
struct LoadStopped : std::exception {
  explicit LoadStopped(Error reason) : error(std::move(reason)) {}
  Error error;
};

struct LoadGuard {
  Allowance allowance;
  Progress* progress = nullptr;
  LapClock clock{};
  /// Memory is counted and not measured, since other threads of the process take some too.
  std::atomic<double> claimed_bytes = 0;

  /// Runs `work` under this guard. A `LoadStopped` comes out as an `Error`.
  void run(FunctionRef<void()> work);

  /// This thread's, or null.
  [[nodiscard]] static LoadGuard*& current();
};

/// Gives a variable another value until the end of the scope.
template <class Value>
class ScopedValue {
 public:
  ScopedValue(Value& variable, std::type_identity_t<Value> value)
      : variable_(variable), before_(variable) {
    variable = value;
  }
  ScopedValue(const ScopedValue&) = delete;
  ScopedValue& operator=(const ScopedValue&) = delete;
  ~ScopedValue() { variable_ = before_; }

 private:
  Value& variable_;
  Value before_;
};

/// Stops the load if it is cancelled or out of time.
void cancellation_point();

/// Likewise, and also if it has no room for memory that it is about to take for a moment.
void check_memory(double bytes);
/// Likewise, for memory that it keeps.
void claim_memory(double bytes);

/// Ends the load, whoever catches errors on the way. Outside one, it throws an `Error`.
[[noreturn]] void refuse_load(const std::string& cause, ErrorKind kind = ErrorKind::limit);

void report_progress(double share);
/// A `parallel_for` that takes the load's progress from where it is to `share`.
void parallel_step(std::size_t count, double share, FunctionRef<void(std::size_t)> body);

}  // namespace spinney
