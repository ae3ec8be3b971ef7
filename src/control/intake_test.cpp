#include "control/intake.h"

#include "base/base_testing.h"
#include "job/journal.h"
#include "job/lifecycle.h"

namespace tuppence {
namespace {

Job live_job() {
  Job job;
  begin_attempt(job, "lab", {{"a"}}, {});
  return job;
}

TEST(Intake, AJobIsNotOverUntilItsResultsAreIn) {
  const std::string output = encode_record({{}, Output{"bye"}});
  const std::string last = encode_record({{}, Ended{Outcome::kSucceeded, 0}});
  const Intake first = *must(take_in(live_job(), {Presence::kAlive, output + last}, {}));
  EXPECT_EQ(first.output, "bye");
  EXPECT_EQ(first.job.attempts.back().journal_offset, output.size());
  EXPECT_FALSE(must(take_in(first.job, {Presence::kUnreachable, last}, {})));
  EXPECT_EQ(must(take_in(first.job, {Presence::kGone, last}, {}))->job.state, JobState::kSucceeded);
}

TEST(Intake, TheFleetSaysWhyUnlessTheScriptSucceeded) {
  const auto reason_after = [](const std::string& journal) {
    const Observation seen{.presence = Presence::kGone,
                           .journal = journal,
                           .ending = Ended{Outcome::kPreempted, std::nullopt, "Evicted"}};
    return must(take_in(live_job(), seen, {}))->job.attempts.back().ending->reason;
  };
  EXPECT_EQ(reason_after(""), "Evicted");
  EXPECT_EQ(reason_after(encode_record({{}, Ended{Outcome::kFailed, 143, "SIGTERM"}})), "Evicted");
  EXPECT_EQ(reason_after(encode_record({{}, Ended{Outcome::kSucceeded, 0}})), "");
}

}  // namespace
}  // namespace tuppence
