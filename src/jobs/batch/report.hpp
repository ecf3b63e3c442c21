#pragma once

#include "core/system/descriptor.hpp"
#include "formats/common/serialize.hpp"
#include "jobs/batch/tasks.hpp"

namespace spinney {

/// What a worker tells of a model.
struct TaskOutcome {
  std::string error{};  ///< Empty if it was drawn.
  std::uint64_t triangles = 0;
  bool from_cache = false;
  std::vector<std::string> warnings{};
  std::string side_files{};  ///< As in a `Stamp`.
};

SPINNEY_FIELDS(TaskOutcome, error, triangles, from_cache, warnings, side_files)

/// A line of JSON for each model, added as it ends. It is also what tells a later run what is done.
class Report {
 public:
  /// Marks the tasks that earlier runs did in the same way and whose files are still there, and
  /// starts the report afresh with their lines and those of models that are not among the tasks.
  Report(const BatchJob& batch, std::string settings, std::span<Task> tasks);

  void add(const Task& task, double seconds, const TaskOutcome& outcome);
  /// Waits until all lines are on disk. Until then, one that is lost only costs drawing again.
  void flush() const;

 private:
  [[noreturn]] void fail_to_write() const;

  const BatchJob& batch_;
  std::string settings_;
  std::filesystem::path path_;
  Descriptor file_{-1};
};

}  // namespace spinney
