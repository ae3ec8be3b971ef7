#include "agent/stop_policy.h"

#include "base/base_testing.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

constexpr StopOrder kNotice{Outcome::kPreempted, 10s};

TEST(StopPolicy, AScriptThatDoesNotAskGetsSigtermAndThenTheGracePeriod) {
  EXPECT_EQ(next_move({kNotice, 0s}), StopMove::kTerminate);
  EXPECT_EQ(next_move({.order = kNotice, .elapsed = 9s, .was_terminated = true}), StopMove::kWait);
  EXPECT_EQ(next_move({.order = kNotice, .elapsed = 10s, .was_terminated = true}), StopMove::kKill);
}

TEST(StopPolicy, AScriptThatAsksEndsAtItsCheckpoint) {
  StopFacts facts{.order = kNotice, .elapsed = 7s, .script = {.asks = true}};
  EXPECT_EQ(next_move(facts), StopMove::kWait);
  facts.elapsed = 9s;
  EXPECT_EQ(next_move(facts), StopMove::kTerminate);
  facts.script.was_told = true;
  EXPECT_EQ(next_move(facts), StopMove::kWait);
  facts.script.has_checkpointed = true;
  EXPECT_EQ(next_move(facts), StopMove::kKill);
}

TEST(StopPolicy, TheHelpersOfAProgramWithAHandlerAreSpared) {
  std::vector<ProcessFacts> tree{
      {1, 0, "bash", true}, {2, 1, "python", true}, {3, 1, "tee", false, true}, {4, 2, "worker"}};
  EXPECT_THAT(sigterm_targets(tree), testing::ElementsAre(1, 2));
  tree[1].catches_sigterm = false;
  EXPECT_THAT(sigterm_targets(tree), testing::ElementsAre(1, 2, 3, 4));
}

TEST(StopPolicy, SigtermWaitsAWhileForAFileToClose) {
  EXPECT_EQ(next_move({kNotice, 4s, {.is_mid_write = true}}), StopMove::kWait);
  EXPECT_EQ(next_move({kNotice, 5s, {.is_mid_write = true}}), StopMove::kTerminate);
}

TEST(StopPolicy, AfterAnotherNodesFailureAScriptHasAMomentToEndByItself) {
  EXPECT_EQ(next_move({{Outcome::kFailed, 5s}, 900ms}), StopMove::kWait);
  EXPECT_EQ(next_move({{Outcome::kFailed, 5s}, 1s}), StopMove::kTerminate);
}

}  // namespace
}  // namespace tuppence
