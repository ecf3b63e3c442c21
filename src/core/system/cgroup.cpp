#include "core/system/cgroup.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <sstream>

namespace spinney {
namespace {

namespace fs = std::filesystem;

/// NaN for a missing file, and for the "max" or -1 that means no limit.
double read_limit(const fs::path& path) {
  double value = 0;
  return std::ifstream(path) >> value && value > 0 ? value : std::nan("");
}

void tighten(CgroupLimits& limits, const fs::path& folder) {
  const auto read = [&](const char* name) { return read_limit(folder / name); };
  double quota = 0;
  double period = 0;
  if (std::ifstream(folder / "cpu.max") >> quota >> period) {
    limits.cpus = std::fmin(limits.cpus, quota / period);
  }
  limits.cpus = std::fmin(limits.cpus, read("cpu.cfs_quota_us") / read("cpu.cfs_period_us"));
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    limits.memory_bytes = std::fmin(limits.memory_bytes, read(name));
  }
}

/// By controller, from lines like "3:cpu,cpuacct:/docker/a1". Version 2's has no name.
std::map<std::string, fs::path> read_groups(const fs::path& process) {
  std::map<std::string, fs::path> groups;
  std::ifstream lines(process / "cgroup");
  for (std::string number, controllers, path; std::getline(lines, number, ':') &&
                                              std::getline(lines, controllers, ':') &&
                                              std::getline(lines, path);) {
    std::istringstream names(controllers + ',');
    for (std::string name; std::getline(names, name, ',');) groups[name] = path;
  }
  return groups;
}

}  // namespace

CgroupLimits read_cgroup_limits(const fs::path& process) {
  const std::map<std::string, fs::path> groups = read_groups(process);
  CgroupLimits limits;
  std::ifstream mounts(process / "mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const std::size_t type = line.find(" - cgroup");
    if (type == std::string::npos) continue;
    std::string skipped;
    std::string root;
    std::string mount_point;
    std::istringstream(line) >> skipped >> skipped >> skipped >> root >> mount_point;
    const bool is_version_2 = line.compare(type, 10, " - cgroup2") == 0;
    const std::string options = ',' + line.substr(line.rfind(' ') + 1) + ',';
    for (const std::string controller : {"", "cpu", "memory"}) {
      const auto group = groups.find(controller);
      const bool is_mounted_here = controller.empty()
                                       ? is_version_2
                                       : options.find(',' + controller + ',') != std::string::npos;
      if (group == groups.end() || !is_mounted_here) continue;
      // A container often has only its own part of the tree mounted.
      fs::path folder = mount_point;
      tighten(limits, folder);
      for (const fs::path& name : group->second.lexically_relative(root)) {
        if (name == "." || name == "..") break;
        tighten(limits, folder /= name);
      }
    }
  }
  return limits;
}

}  // namespace spinney
