#pragma once

#include <variant>

#include "spinney/jobs/batch_job.hpp"
#include "spinney/jobs/bench.hpp"
#include "spinney/jobs/convert_job.hpp"
#include "spinney/jobs/grow_job.hpp"
#include "spinney/jobs/info.hpp"

namespace spinney {

using AnyJob = std::variant<RenderJob, BatchJob, ConvertJob, GrowJob>;

/// In the form of docs/jobs.md, from which exactly the same job is read. Of `LoadOptions`, the
/// `progress` and the `import_process` are left out, so a job's text never names a program to run.
[[nodiscard]] std::string to_json(const AnyJob& job);

/// Throws an error with the place, for a key that is unknown or a value of the wrong type.
[[nodiscard]] AnyJob job_from_json(std::string_view text);

// What the command line prints with `--json`.
[[nodiscard]] std::string to_json(const SubjectInfo& info);
[[nodiscard]] std::string to_json(const BenchResult& result);
[[nodiscard]] std::string to_json(const CacheInfo& info);
[[nodiscard]] std::string to_json(std::span<const VulkanDevice> devices);

/// "discrete", "integrated", "virtual", "other" or "software".
[[nodiscard]] std::string_view name_of(DeviceKind kind);

}  // namespace spinney
