#pragma once

#include <filesystem>
#include <limits>

namespace spinney {

/// Infinite where there is none.
struct CgroupLimits {
  double cpus = std::numeric_limits<double>::infinity();
  double memory_bytes = std::numeric_limits<double>::infinity();
};

/// The tightest of a process's cgroup and of those above it, in version 1 or 2. `process` is its
/// folder under /proc.
[[nodiscard]] CgroupLimits read_cgroup_limits(const std::filesystem::path& process);

}  // namespace spinney
