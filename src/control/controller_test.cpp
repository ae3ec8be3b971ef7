#include "control/controller.h"

#include "base/base_testing.h"
#include "base/random.h"
#include "control/schema.h"
#include "provider/provider_testing.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

/// A world in which, by the seed, agents print, fail and vanish, users preempt and cancel, and the
/// server is replaced by a new one at any moment.
class Simulation {
 public:
  explicit Simulation(std::uint64_t seed) : random_{seed} { restart_server(); }

  void take_a_step() {
    switch (random_.below(10)) {
      case 0: submit(); break;
      case 1: restart_server(); break;
      case 2: disturb_a_job(); break;
      case 3:
      case 4:
      case 5: controller_->reconcile({}); break;
      default: move_an_agent(); break;
    }
    ASSERT_LE(
        std::ranges::count_if(provider_.agents, [](auto& agent) { return agent.second.alive; }), 2);
  }

  void let_all_finish() {
    for (int round = 0; controller_->reconcile({}); ++round) {
      ASSERT_LT(round, 1000) << "the jobs do not converge";
      for (auto& [id, agent] : provider_.agents) {
        if (agent.alive) agent.write(Ended{Outcome::kSucceeded, 0});
      }
    }
  }

  void expect_nothing_lost_repeated_or_leaked() {
    EXPECT_TRUE(provider_.agents.empty());
    for (const auto& [attempt, count] : provider_.launches) EXPECT_EQ(count, 1);
    for (const auto& [id, printed] : printed_) {
      EXPECT_TRUE(is_final(must(JobTable(database_).find(id)).state));
      std::string log = must(LogStore(database_).read(id, 0, 1 << 20));
      std::erase_if(log, [](char c) { return c < 'A' || c > 'Z'; });  // Our notes have no capitals.
      EXPECT_EQ(log, printed);
    }
  }

 private:
  void restart_server() {
    controller_.emplace(Home{scratch_.path()}, database_, provider_);
    must(controller_->recover());
  }

  void submit() { printed_[must(controller_->submit({.spec = {.run = "x", .retries = 1}}, {}))]; }

  void disturb_a_job() {
    if (printed_.empty()) return;
    const JobId id{1 + random_.below(static_cast<int>(printed_.size()))};
    ignore(random_.below(2) == 0 ? controller_->cancel(id, {}) : controller_->preempt(id, 10s));
  }

  void move_an_agent() {
    if (provider_.agents.empty()) return;
    auto& [id, agent] = *std::next(provider_.agents.begin(),
                                   random_.below(static_cast<int>(provider_.agents.size())));
    if (!agent.alive) return;
    const int choice = random_.below(8);
    if (choice == 0) {
      agent.journal += "half a rec";
      agent.alive = false;
    } else if (choice == 1) {
      agent.write(Ended{agent.order ? agent.order->outcome : Outcome::kFailed});
    } else {
      const std::string letter(1, static_cast<char>('A' + random_.below(26)));
      agent.write(Output{letter});
      printed_[id.job] += letter;
    }
  }

  Random random_;
  ScratchFolder scratch_;
  Database database_ = must(open_state(":memory:"));
  FakeProvider provider_;
  std::optional<Controller> controller_;
  std::map<JobId, std::string> printed_;
};

TEST(Controller, SurvivesSeededHistories) {
  for (std::uint64_t seed = 0; seed < 100 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Simulation simulation(seed);
    for (int step = 0; step < 150; ++step) simulation.take_a_step();
    simulation.let_all_finish();
    simulation.expect_nothing_lost_repeated_or_leaked();
  }
}

TEST(Schema, ADatabaseFromANewerReleaseIsRefused) {
  const ScratchFolder scratch;
  must(must(open_state(scratch / "db")).run_script("PRAGMA user_version = 99"));
  EXPECT_THAT(error_of(open_state(scratch / "db")), testing::HasSubstr("schema version 99"));
}

}  // namespace
}  // namespace tuppence
