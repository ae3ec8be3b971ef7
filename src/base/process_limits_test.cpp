#include "base/process_limits.h"

#include "base/base_testing.h"

namespace tuppence {
namespace {

TEST(Cgroups, TheLeastLimitAboveANestedGroupCounts) {
  const ScratchFolder root;
  root.write("proc/self/cgroup", "0::/slurm/job:7/task\n");
  root.write("proc/self/mountinfo", "30 20 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 none rw\n");
  root.write("sys/fs/cgroup/slurm/cpu.max", "800000 100000\n");
  root.write("sys/fs/cgroup/slurm/job:7/cpu.max", "250000 100000\n");
  root.write("sys/fs/cgroup/slurm/job:7/task/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/slurm/job:7/task/memory.max", "4096\n");
  root.write("sys/fs/cgroup/slurm/other/cpu.max", "100000 100000\n");
  EXPECT_EQ(Cgroups(root.path()).cpu_quota(), 2.5);
  EXPECT_EQ(Cgroups(root.path()).memory_bytes(), 4096);
}

TEST(Cgroups, AContainerOfVersionOneSeesOnlyItsOwnPartOfTheTree) {
  const ScratchFolder root;
  root.write("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/abc/inner\n0::/\n");
  root.write(
      "proc/self/mountinfo",
      "37 36 0:33 /docker/abc /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n");
  const auto limit = [&](const fs::path& group, std::string_view quota) {
    root.write("sys/fs/cgroup/cpu,cpuacct" / group / "cpu.cfs_quota_us", quota);
    root.write("sys/fs/cgroup/cpu,cpuacct" / group / "cpu.cfs_period_us", "100000\n");
  };
  limit(".", "400000\n");
  limit("inner", "-1\n");
  EXPECT_EQ(Cgroups(root.path()).cpu_quota(), 4);
  limit("inner", "50000\n");
  EXPECT_EQ(Cgroups(root.path()).cpu_quota(), 0.5);
  EXPECT_EQ(Cgroups(root.path()).memory_bytes(), std::nullopt);
}

TEST(Cgroups, WithoutThemThereIsNoLimit) {
  EXPECT_EQ(Cgroups(ScratchFolder().path()).cpu_quota(), std::nullopt);
}

}  // namespace
}  // namespace tuppence
