#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include "core/function_ref.hpp"

namespace spinney {

/// A number of threads, the caller included, on which `parallel_for` runs inside `run`.
class Workers {
 public:
  /// Zero means `usable_cpus`. Throws for a count past the limit.
  explicit Workers(int count);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  [[nodiscard]] std::size_t count() const;

  void run(FunctionRef<void()> work);

  /// Hands out the indices below `count` in order, each to the next free worker. No two calls run
  /// at once with the same `worker`, so that number can pick scratch memory.
  void for_each(std::size_t count, FunctionRef<void(std::size_t index, std::size_t worker)> body);

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

/// While `work` waits for a parallel loop, its thread takes up nothing from outside it.
void run_isolated(FunctionRef<void()> work);

/// Calls `body` for each index below `count`. If calls throw, the error of the lowest index is
/// rethrown, so that a message does not depend on scheduling.
void parallel_for(std::size_t count, FunctionRef<void(std::size_t)> body);

/// Likewise for runs of `chunk` indices. `body` gets the first of a run, and its end.
template <class Body>
void parallel_for_runs(std::size_t count, std::size_t chunk, const Body& body) {
  parallel_for((count + chunk - 1) / chunk,
               [&](std::size_t run) { body(run * chunk, std::min(count, (run + 1) * chunk)); });
}

/// Likewise, for a body that takes one index but is too short to be handed out alone.
template <class Body>
void parallel_for_in_chunks(std::size_t count, std::size_t chunk, const Body& body) {
  parallel_for_runs(count, chunk, [&](std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) body(index);
  });
}

}  // namespace spinney
