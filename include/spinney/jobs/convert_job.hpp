#pragma once

#include "spinney/jobs/render_job.hpp"

namespace spinney {

/// A model in another format, as `spinney convert` writes it.
struct ConvertJob {
  std::filesystem::path model{};
  std::filesystem::path output{};  ///< Its ending chooses the format, as for `save_model`.
  /// With either of these, that pose becomes the rest pose.
  std::optional<NameOrIndex> clip{};
  std::optional<Duration> time{};
  LoadOptions loading{};
  std::vector<JointValue> joints{};  ///< A robot is written in this pose.
};

struct ConvertResult {
  std::vector<std::string> warnings{};  ///< Of writing, and then of reading.
};

void check_job(const ConvertJob& job);
ConvertResult run_job(const ConvertJob& job, const JobContext& context = {});

}  // namespace spinney
