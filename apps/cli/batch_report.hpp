#pragma once

#include "batch_job.hpp"
#include "core/descriptor.hpp"

namespace spinney::cli {

/// What a worker tells of a model that it has drawn.
struct Drawn {
  std::string members{};     ///< More of the line's JSON, each with a comma after it.
  std::string side_files{};  ///< As in a `Stamp`.
};

/// A line of JSON for each model, added as it ends. It is also what tells a later run what is done.
class Report {
 public:
  /// Marks the jobs that earlier runs did in the same way and whose files are still there, and
  /// starts the report afresh with their lines and those of models that are not among the jobs.
  Report(const Request& request, std::span<Job> jobs);

  void add(const Job& job, double seconds, const Drawn& drawn);
  /// Waits until all lines are on disk. Until then, one that is lost only costs drawing again.
  void flush() const;

 private:
  [[noreturn]] void fail_to_write() const;

  const Request& request_;
  std::filesystem::path path_;
  Descriptor file_{-1};
};

}  // namespace spinney::cli
