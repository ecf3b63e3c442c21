#pragma once

#include "spinney/jobs/render_job.hpp"

namespace spinney {

struct BenchResult {
  double median_ms = 0;
  double min_ms = 0;
  double first_frame_ms = 0;
  double load_ms = 0;
  double peak_mib = 0;              ///< Of the whole process.
  std::vector<StageCost> stages{};  ///< For one frame.
  std::vector<std::string> warnings{};
};

/// Times so many frames, as `spinney bench` does, after an untimed one that goes to the outputs.
/// `report` is called before those get their names, so if it throws, none is written.
[[nodiscard]] BenchResult bench_job(RenderJob job, int frames, const JobContext& context = {},
                                    const std::function<void(const BenchResult&)>& report = {});

}  // namespace spinney
