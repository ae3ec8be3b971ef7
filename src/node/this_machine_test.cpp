#include "node/this_machine.h"

#include "base/base_testing.h"

namespace tuppence {
namespace {

constexpr std::string_view kListed =
    "0, GPU-aa11, NVIDIA A100-SXM4-80GB, 81920\n1, GPU-bb22, Tesla T4, [N/A]\n";

TEST(ThisMachine, ReadsTheDriversList) {
  const auto gpus = parse_gpu_list(kListed, std::nullopt);
  ASSERT_EQ(gpus.size(), 2U);
  EXPECT_EQ(gpus[0], (Gpu{"0", "NVIDIA A100-SXM4-80GB", {80ULL << 30}}));
  EXPECT_TRUE(parse_gpu_list("No devices were found\n", std::nullopt).empty());
}

TEST(ThisMachine, LeavesHiddenGpusAlone) {
  EXPECT_EQ(parse_gpu_list(kListed, "1").at(0).model, "Tesla T4");
  EXPECT_EQ(parse_gpu_list(kListed, "GPU-aa").size(), 1U);
  EXPECT_TRUE(parse_gpu_list(kListed, "-1").empty());
}

}  // namespace
}  // namespace tuppence
