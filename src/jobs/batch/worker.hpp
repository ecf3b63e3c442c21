#pragma once

#include "jobs/batch/report.hpp"

namespace spinney {

/// Draws one model's views, and writes their files. It throws nothing.
[[nodiscard]] TaskOutcome draw_task(const Task& task, const BatchJob& batch,
                                    const Environment& environment, const JobContext& context);

void make_folder(const std::filesystem::path& folder);
void remove_outputs(const Task& task, const BatchJob& batch);

}  // namespace spinney
