#include "core/system/cgroup.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/testing.hpp"

namespace spinney::test {
namespace {

class Cgroup : public testing::Test {
 protected:
  /// Each mount is its root, its folder, and its type with its options.
  [[nodiscard]] CgroupLimits limits_with(
      std::string_view groups, const std::vector<std::array<std::string_view, 3>>& mounts) const {
    std::string lines = "21 1 8:1 / / rw - ext4 /dev/sda1 rw\n";
    for (const auto& [root, name, kind] : mounts) {
      lines += fmt::format("30 21 0:26 {} {} rw,nosuid shared:4 - {}\n", root,
                           (folder / name).string(), kind);
    }
    folder.write("self/cgroup", groups);
    folder.write("self/mountinfo", lines);
    return read_cgroup_limits(folder / "self");
  }

  ScratchFolder folder;
};

TEST_F(Cgroup, Version2GivesTheTightestLimitAboveTheProcess) {
  folder.write("v2/jobs/cpu.max", "150000 100000\n");
  folder.write("v2/jobs/memory.max", "max\n");
  folder.write("v2/jobs/7/cpu.max", "max 100000\n");
  folder.write("v2/jobs/7/memory.max", "1073741824\n");
  folder.write("v2/other/memory.max", "4096\n");
  const CgroupLimits limits = limits_with("0::/jobs/7\n", {{"/", "v2", "cgroup2 cgroup2 rw"}});
  EXPECT_EQ(std::pair(limits.cpus, limits.memory_bytes), std::pair(1.5, 0x1p30));
}

TEST_F(Cgroup, Version1IsFoundWhereAContainerHasItsOwnPartMounted) {
  folder.write("cpu/cpu.cfs_quota_us", "200000\n");
  folder.write("cpu/cpu.cfs_period_us", "100000\n");
  folder.write("memory/step/memory.limit_in_bytes", "1048576\n");
  const CgroupLimits limits =
      limits_with("5:memory:/docker/a1/step\n3:cpu,cpuacct:/docker/a1\n2:cpuset:/\n",
                  {{"/docker/a1", "cpu", "cgroup cgroup rw,cpu,cpuacct"},
                   {"/docker/a1", "memory", "cgroup cgroup rw,memory"}});
  EXPECT_EQ(std::pair(limits.cpus, limits.memory_bytes), std::pair(2.0, 0x1p20));
}

TEST_F(Cgroup, HasNoLimitUnlessOneIsSet) {
  folder.write("cpu/cpu.cfs_quota_us", "-1\n");
  folder.write("cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_TRUE(std::isinf(limits_with("3:cpu:/\n", {{"/", "cpu", "cgroup cgroup rw,cpu"}}).cpus));
  EXPECT_TRUE(std::isinf(read_cgroup_limits(folder / "absent").memory_bytes));
}

}  // namespace
}  // namespace spinney::test
