#include "loader/fetch_plan.h"

#include <set>

#include "base/base_testing.h"
#include "loader/order.h"

namespace tuppence {
namespace {

constexpr std::uint64_t kPhotoBytes = 110'000;

struct Traffic {
  std::uint64_t requests = 0;
  std::uint64_t fetched = 0;
  std::uint64_t used = 0;
  std::size_t most_held = 0;
};

/// One epoch from a store that answers at once.
Traffic simulate(const Order& order) {
  std::vector<std::uint64_t> samples;
  for (Position at; !order.is_end_of_epoch(at); at = order.after_step(at)) {
    for (const std::uint64_t sample : order.step_at(at).samples) samples.push_back(sample);
  }
  FetchPlan plan;
  Traffic traffic;
  std::set<std::uint64_t> held;
  for (std::size_t expected = 0; const std::uint64_t sample : samples) {
    while (plan.can_see_further() && expected < samples.size()) {
      plan.expect(samples[expected++], kPhotoBytes, false);
    }
    while (const auto range = plan.next_request()) {
      ++traffic.requests;
      traffic.fetched += range->end - range->begin;
      for (std::uint64_t i = range->begin; i < range->end; ++i) held.insert(i);
    }
    traffic.most_held = std::max(traffic.most_held, held.size());
    traffic.used += held.erase(sample);
    plan.note_use(kPhotoBytes);
  }
  EXPECT_EQ(traffic.used, samples.size());
  return traffic;
}

TEST(FetchPlan, FetchesJustTheRanksOwnSamplesInLargeRangesAndBoundedMemory) {
  for (const std::uint32_t ranks : {1, 3, 8}) {
    const Traffic traffic = simulate({.samples = 60'000,
                                      .sample_bytes = kPhotoBytes,
                                      .global_batch_size = 100,
                                      .shuffle = Shuffle::kStreams,
                                      .world_size = ranks});
    EXPECT_EQ(traffic.fetched, traffic.used);
    EXPECT_GT(traffic.fetched * kPhotoBytes / traffic.requests, 700'000U);
    EXPECT_LE(traffic.most_held * kPhotoBytes, FetchLimits{}.horizon);
  }
}

}  // namespace
}  // namespace tuppence
