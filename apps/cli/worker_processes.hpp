#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <list>
#include <spinney/core/units.hpp>
#include <string>

#include "stopwatch.hpp"

namespace spinney::cli {

/// Does each task in a fork of this process, so that no task's crash, hang or memory outlives it.
/// This process must have started no thread.
class WorkerProcesses {
 public:
  struct Ending {
    std::size_t task = 0;
    double seconds = 0;
    std::string answer{};   ///< What the work returned.
    std::string failure{};  ///< Or else why it did not.
  };

  WorkerProcesses(Duration time_limit, std::uint64_t max_bytes)
      : time_limit_(time_limit), max_bytes_(max_bytes) {}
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
    Stopwatch stopwatch{};
    std::string answer{};
  };

  [[nodiscard]] std::string limit_passed_by(const Worker& worker) const;
  Ending end(std::list<Worker>::iterator worker, std::string failure);

  Duration time_limit_;
  std::uint64_t max_bytes_;
  std::list<Worker> workers_;
};

}  // namespace spinney::cli
