#include "agent/stops.h"

#include "base/base_testing.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

const Stop kNotice{{Outcome::kPreempted, 10s}, "notice", 1};
const Stop kCancel{{Outcome::kCancelled, 5s}, "cancel"};
const Stop kTimeout{{Outcome::kTimedOut, 5s}, "timeout"};
const Stop kLoss{{Outcome::kLost}, "loss", 1};
const Stop kOwnLoss{{Outcome::kLost}, "own loss"};

Stop failure_on(int node) { return {{Outcome::kFailed, 5s}, std::to_string(node), node, node + 1}; }

/// They come a second apart, from time 0.
Stops stops_of(const std::vector<Stop>& all) {
  Stops stops;
  for (const Stop& stop : all) stops.add(stop, Instant(1s * stops.all().size()));
  return stops;
}

TEST(Stops, ARepeatDoesNotRenewTheGracePeriod) {
  Stops stops = stops_of({kNotice});
  EXPECT_FALSE(stops.add(kNotice, Instant(9s)));
  EXPECT_EQ(stops.pressing()->deadline(), Instant(10s));
}

TEST(Stops, TheFirstDeadlinePressesButAFailureDoesNotCutANoticeShort) {
  EXPECT_EQ(stops_of({kNotice, kCancel}).pressing()->reason, "cancel");
  EXPECT_EQ(stops_of({kNotice, kLoss}).pressing()->reason, "loss");
  EXPECT_EQ(stops_of({kNotice, failure_on(0)}).pressing()->reason, "notice");
}

TEST(Stops, AFailureGivesWayToALossAndBothToANotice) {
  EXPECT_EQ(stops_of({failure_on(0), kLoss}).ending().reason, "loss");
  EXPECT_EQ(stops_of({failure_on(0), kLoss, kNotice}).ending().reason, "notice");
  EXPECT_EQ(stops_of({kNotice, kLoss}).ending().reason, "notice");
  EXPECT_EQ(stops_of({kTimeout, failure_on(1)}).ending().reason, "timeout");
  EXPECT_EQ(stops_of({failure_on(1), kTimeout}).ending().reason, "1");
}

TEST(Stops, SeveralFailuresAreNamedAndTheFirstGivesTheStatus) {
  const Ended ended =
      stops_of({failure_on(2), failure_on(0), failure_on(1), failure_on(3), failure_on(4)})
          .ending();
  EXPECT_EQ(ended.reason, "2; 0; 1; and 2 more nodes");
  EXPECT_EQ(ended.exit_code, 3);
}

TEST(Stops, UploadsAreLimitedOnlyByWhatTakesTheMachineOrTheUsersPatience) {
  const Instant began(3s);
  EXPECT_EQ(stops_of({kTimeout, failure_on(1)}).deadline(began), std::nullopt);
  EXPECT_EQ(stops_of({kCancel}).deadline(began), Instant(8s));
  EXPECT_EQ(stops_of({kNotice}).deadline(began), Instant(10s));
  EXPECT_EQ(stops_of({kLoss}).deadline(began), Instant(10s));
  EXPECT_EQ(stops_of({kLoss, kOwnLoss}).deadline(began), Instant(1s));
}

}  // namespace
}  // namespace tuppence
