#include "loader/cpu_share.h"

#include "base/base_testing.h"

namespace tuppence {
namespace {

TEST(CpuShare, ALoneProcessHasItsMaskWithinItsQuota) {
  EXPECT_EQ(cpu_share({}, {.online = 64, .own = 16, .parents = 64}), 16);
  EXPECT_EQ(cpu_share({}, {.online = 64, .own = 64, .parents = 64, .quota = 2.5}), 3);
  EXPECT_EQ(cpu_share({{"LOCAL_WORLD_SIZE", "many"}}, {.online = 8, .own = 8}), 8);
}

TEST(CpuShare, TorchrunsRanksDivideWhatItHad) {
  const Environment four{{"LOCAL_WORLD_SIZE", "4"}, {"SLURM_STEP_TASKS_PER_NODE", "1"}};
  EXPECT_EQ(cpu_share(four, {.online = 64, .own = 16, .parents = 16}), 4);
  EXPECT_EQ(cpu_share(four, {.online = 64, .own = 16, .parents = 64}), 16);
  EXPECT_EQ(cpu_share(four, {.online = 64, .own = 64, .parents = 64, .quota = 8}), 2);
  EXPECT_EQ(cpu_share(four, {.online = 2, .own = 2, .parents = 2}), 1);
}

TEST(CpuShare, OpenMpisRanksMayBeBoundToACoreOrASocket) {
  const Environment eight{{"OMPI_COMM_WORLD_LOCAL_SIZE", "8"}};
  EXPECT_EQ(cpu_share(eight, {.online = 64, .own = 32}), 8);
  EXPECT_EQ(cpu_share(eight, {.online = 64, .own = 2}), 2);
}

TEST(CpuShare, SlurmsTasksAreThoseOfThisStepOnThisNode) {
  const auto share_on = [](const char* node, int own) {
    return cpu_share({{"SLURM_STEP_TASKS_PER_NODE", "4(x2),3"},
                      {"SLURM_NODEID", node},
                      {"SLURM_CPUS_ON_NODE", "24"}},
                     {.online = 64, .own = own});
  };
  EXPECT_EQ(share_on("0", 24), 6);
  EXPECT_EQ(share_on("1", 6), 6);
  EXPECT_EQ(share_on("2", 24), 8);
  EXPECT_EQ(cpu_share({{"SLURM_TASKS_PER_NODE", "16"}}, {.online = 64, .own = 16}), 16);
}

}  // namespace
}  // namespace tuppence
