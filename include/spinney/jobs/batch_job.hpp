#pragma once

#include "spinney/jobs/render_job.hpp"

namespace spinney {

/// One orbit of each model.
struct BatchView {
  std::string name{};  ///< It goes into the names of the files.
  Angle azimuth{};
  Angle elevation{};
};

/// So many views evenly round a model, numbered from 0.
[[nodiscard]] std::vector<BatchView> views_round(int count, const Orbit& first = {});

/// Many models drawn into a folder, as `spinney batch` does it. See docs/batch.md.
struct BatchJob {
  std::vector<std::string> inputs{};  ///< Models, folders of them, and "@" before a list of either.
  std::filesystem::path folder{};
  /// For each model. Its `model` and its picture's path must be empty, and its other outputs are
  /// names such as "depth.npy", which are put after the model's.
  RenderJob each{};
  std::string format = "png";  ///< Or "jpg" or "webp", or for films "mp4".
  /// With none, there is the one of `each.camera`, or one for each of its `transforms`. Several at
  /// one elevation are a ring: they all look at the model's centre from one distance.
  std::vector<BatchView> views{};
  int workers = 0;  ///< Models at a time. 0 means one for each usable CPU.
  int shard = 0;    ///< Below `shard_count`.
  int shard_count = 1;
  bool redo = false;        ///< Also draw what an earlier run has drawn.
  bool fill_cache = false;  ///< The cache is otherwise only read.
};

struct BatchResult {
  std::size_t drawn = 0;
  std::size_t skipped = 0;              ///< Since an earlier run had drawn them.
  std::vector<std::string> failures{};  ///< An error for each other model.
  std::filesystem::path report{};
  std::filesystem::path contact_sheet{};
};

void check_job(const BatchJob& job);

/// Starts a fresh program, which draws each model in a process of its own. The caller is never
/// forked, so it may have threads. A model that fails or crashes is only a line of the result.
BatchResult run_job(const BatchJob& job, const JobContext& context = {});

/// Call this first in `main`, with its arguments. If the process was started as a
/// `JobContext::batch_program`, it runs that batch and returns true, and `main` should return 0.
[[nodiscard]] bool serve_batch(int count, const char* const* arguments,
                               const JobContext& context = {});

}  // namespace spinney
