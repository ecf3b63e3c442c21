#pragma once

#include <fstream>

#include "batch_job.hpp"

namespace spinney::cli {

/// A line of JSON for each model, added as it ends. It is also what tells a later run what is done.
class Report {
 public:
  /// Marks the jobs that earlier runs did in the same way and whose files are still there, and
  /// starts the report afresh with their lines and those of models that are not among the jobs.
  Report(const Request& request, std::span<Job> jobs);

  /// `members` are more of its JSON, each with a comma after it.
  void add(const Job& job, double seconds, std::string_view members);

 private:
  const Request& request_;
  std::filesystem::path path_;
  std::ofstream file_;
};

}  // namespace spinney::cli
