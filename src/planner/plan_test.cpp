#include "planner/plan.h"

#include "base/base_testing.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

Machine with_gpu(const char* model) { return {8, gigabytes(32), {{"0", model, gigabytes(16)}}}; }

class PlanTest : public testing::Test {
 protected:
  [[nodiscard]] Plans plans() const { return must(make_plans(spec, measured, catalog)); }

  static Offer rented(const char* name, const char* gpu, double dollars) {
    return {
        .instance_type = name, .machine = with_gpu(gpu), .price = {{dollars}}, .cloud = "cloud"};
  }

  JobSpec spec{.resources = {.gpus = 1}};
  Measurement measured{.used = with_gpu("Slow"), .steps_per_s = 1, .seconds = 100h};
  Catalog catalog{
      {{"Slow", gigabytes(16), 10, 300},
       {"Fast", gigabytes(16), 40, 1200},
       {"Best", gigabytes(16), 100, 3000}},
      {rented("slow", "Slow", 1), rented("fast", "Fast", 2), rented("best", "Best", 10)}};
};

TEST_F(PlanTest, BuysTheCheapestJobAndNotTheCheapestHour) {
  const Plans made = plans();
  EXPECT_EQ(made.choice->offer.instance_type, "fast");
  EXPECT_EQ(made.choice->time, 25h + 3min);
  EXPECT_NEAR(made.choice->cost.dollars, 50.1, 1e-9);
  EXPECT_EQ(made.frontier.size(), 2U);
  EXPECT_EQ(made.rejected.at(0).objection, "costs $49.95 more");
}

TEST_F(PlanTest, PaysMoreToMeetADeadline) {
  spec.deadline = 12h;
  EXPECT_EQ(plans().choice->offer.instance_type, "best");
  EXPECT_THAT(plans().frontier.front().objection, HasSubstr("misses the deadline"));
  spec.budget = Money{60};
  EXPECT_FALSE(plans().choice);
}

TEST_F(PlanTest, AnOwnMachineWinsUntilItIsTooSlow) {
  catalog.offers.push_back({.instance_type = "local", .machine = with_gpu("Slow")});
  EXPECT_EQ(plans().choice->time, 100h);
  spec.deadline = 99h;
  EXPECT_EQ(plans().choice->offer.instance_type, "fast");
}

TEST_F(PlanTest, AGuessFromCpusToAGpuIsMarkedAsWider) {
  const double from_gpu = plans().choice->uncertainty;
  measured.used.gpus.clear();
  EXPECT_GT(plans().choice->uncertainty, 2 * from_gpu);
}

TEST_F(PlanTest, StatedWorkOverridesWhatTheScriptReported) {
  EXPECT_EQ(must(working_time(measured, {.samples = 6400, .global_batch = 64})), 100s);
  measured.seconds.reset();
  EXPECT_THAT(error_of(make_plans(spec, measured, catalog)), HasSubstr("how much work"));
}

}  // namespace
}  // namespace tuppence
