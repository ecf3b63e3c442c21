#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <list>
#include <string>

#include "core/lap_clock.hpp"
#include "core/load_guard.hpp"

namespace spinney {

/// Does each task in a fork of this process, so that no task's crash, hang or memory outlives it.
/// This process must have started no thread.
class WorkerProcesses {
 public:
  struct Ending {
    std::size_t task = 0;
    double seconds = 0;
    std::string answer{};   ///< What the work returned.
    std::string failure{};  ///< Or else why it did not.
    bool is_crowded_out =
        false;  ///< It was stopped for the memory of all together, and may fit alone.
  };

  WorkerProcesses(const Allowance& each, std::uint64_t bytes_for_all)
      : each_(each), bytes_for_all_(bytes_for_all) {}
  WorkerProcesses(const WorkerProcesses&) = delete;
  WorkerProcesses& operator=(const WorkerProcesses&) = delete;
  ~WorkerProcesses();

  [[nodiscard]] std::size_t count() const { return workers_.size(); }

  /// Throws if no process can be made.
  void start(std::size_t task, const std::function<std::string()>& work);

  /// Waits until one of them ends, or is stopped at a limit. There must be one.
  [[nodiscard]] Ending wait();

 private:
  struct Worker {
    std::size_t task;
    pid_t id;
    int pipe;
    LapClock clock{};
    double resident_bytes = 0;
    std::string answer{};
  };

  Ending end(std::list<Worker>::iterator worker, std::string failure);

  Allowance each_;
  std::uint64_t bytes_for_all_;
  std::list<Worker> workers_;
};

}  // namespace spinney
