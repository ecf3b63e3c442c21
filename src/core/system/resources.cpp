#include "spinney/core/resources.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "core/system/cgroup.hpp"

namespace spinney {
namespace {

const CgroupLimits& own_cgroup_limits() {
  static const CgroupLimits limits = read_cgroup_limits("/proc/self");
  return limits;
}

}  // namespace

int usable_cpus() {
  cpu_set_t allowed;
  const double count = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : CPU_SETSIZE;  // It fails only where there are more.
  return static_cast<int>(std::clamp(std::ceil(own_cgroup_limits().cpus), 1.0, count));
}

std::uint64_t usable_memory() {
  const auto installed = static_cast<double>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  return static_cast<std::uint64_t>(std::min(installed, own_cgroup_limits().memory_bytes));
}

}  // namespace spinney
