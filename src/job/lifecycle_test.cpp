#include "job/lifecycle.h"

#include "base/base_testing.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

void run_attempt(Job& job, Outcome outcome, std::optional<int> exit_code = {}) {
  begin_attempt(job, "local", {}, Time(0s));
  apply_record(job, {Time(0s), Began{}});
  apply_record(job, {Time(1s), Running{}});
  apply_record(job, {Time(10s), Ended{outcome, exit_code, "why"}});
}

TEST(Lifecycle, PreemptionsDoNotUseUpRetries) {
  Job job{.spec = {.retries = 1}};
  for (const Outcome outcome :
       {Outcome::kPreempted, Outcome::kFailed, Outcome::kPreempted, Outcome::kLost}) {
    run_attempt(job, outcome);
    EXPECT_EQ(job.state, JobState::kRecovering);
    EXPECT_FALSE(job.exit_code);
  }
  run_attempt(job, Outcome::kFailed, 7);
  EXPECT_EQ(job.state, JobState::kFailed);
  EXPECT_EQ(job.exit_code, 7);
}

TEST(Lifecycle, AJobThatIsLostAgainAndAgainGivesUp) {
  Job job;
  for (int i = 0; i < 3; ++i) run_attempt(job, Outcome::kLost);
  EXPECT_EQ(job.state, JobState::kFailed);
}

TEST(Lifecycle, AJobThatNeverSavesWithinAClustersTimeLimitGivesUp) {
  Job job;
  for (int i = 0; i < 3; ++i) run_attempt(job, Outcome::kPreempted, 124);
  EXPECT_EQ(job.state, JobState::kFailed);
}

TEST(Lifecycle, ACancelledJobNeverStartsAgainHoweverItsAttemptEnds) {
  for (const Outcome outcome :
       {Outcome::kFailed, Outcome::kPreempted, Outcome::kLost, Outcome::kCancelled}) {
    Job job{.spec = {.retries = 5}};
    begin_attempt(job, "local", {}, Time(0s));
    request_cancel(job, Time(1s));
    EXPECT_FALSE(request_preemption(job, 0s));
    apply_record(job, {Time(2s), Ended{outcome}});
    EXPECT_EQ(job.state, JobState::kCancelled);
  }
}

TEST(Lifecycle, CancellingAFinishedJobChangesNothing) {
  Job job;
  run_attempt(job, Outcome::kSucceeded, 0);
  request_cancel(job, Time(99s));
  EXPECT_EQ(job.state, JobState::kSucceeded);
  EXPECT_EQ(job.ended_at, Time(10s));
}

TEST(Lifecycle, AttemptsShareTheTimeout) {
  Job job{.spec = {.timeout = 25s}};
  run_attempt(job, Outcome::kPreempted);
  run_attempt(job, Outcome::kPreempted);
  EXPECT_EQ(time_left(job), 5s);
}

TEST(Pace, LeavesOutTheSlowFirstSteps) {
  Pace pace = Pace::starting_at({Time(0s), 1});
  EXPECT_FALSE(pace.steps_per_second());
  for (int step = 2; step <= 100; ++step) pace.add({Time(8s + step * 100ms), step});
  EXPECT_DOUBLE_EQ(pace.steps_per_second().value_or(0), 10);
}

}  // namespace
}  // namespace tuppence
