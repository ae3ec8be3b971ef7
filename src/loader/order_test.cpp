#include "loader/order.h"

#include <map>
#include <numeric>
#include <set>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/base_testing.h"
#include "loader/buffer_pool.h"
#include "loader/permutation.h"

namespace tuppence {
namespace {

using Samples = std::vector<std::uint64_t>;

/// The global batches of one epoch, as all ranks together see them.
std::vector<Samples> global_batches(Order order) {
  std::vector<Samples> batches;
  for (Position at{.epoch = 3}; !order.is_end_of_epoch(at); at = order.after_step(at)) {
    Samples& batch = batches.emplace_back();
    for (order.rank = 0; order.rank < order.world_size; ++order.rank) {
      const Step step = order.step_at(at);
      EXPECT_FALSE(step.samples.empty());
      if (!step.is_filler) batch.insert(batch.end(), step.samples.begin(), step.samples.end());
    }
  }
  return batches;
}

RC_GTEST_PROP(Order, AnEpochHasEverySampleOnceWhateverTheRanks, (std::uint64_t seed)) {
  Order order{.samples = *rc::gen::inRange(1U, 3000U),
              .global_batch_size = *rc::gen::inRange(8U, 70U),
              .shuffle = *rc::gen::element(Shuffle::kStreams, Shuffle::kFull),
              .seed = seed};
  const std::vector<Samples> alone = global_batches(order);
  order.world_size = *rc::gen::inRange(2U, 9U);
  RC_ASSERT(global_batches(order) == alone);
  RC_ASSERT(alone.size() == order.steps_per_epoch());

  Samples seen;
  for (const Samples& batch : alone) seen.insert(seen.end(), batch.begin(), batch.end());
  std::ranges::sort(seen);
  Samples all(order.samples);
  std::iota(all.begin(), all.end(), 0);
  RC_ASSERT(seen == all);
}

TEST(Permutation, AllOrdersOfFourAreEquallyLikely) {
  constexpr int kDraws = 24'000;
  std::map<Samples, int> counts;
  for (std::uint64_t seed = 0; seed < kDraws; ++seed) {
    const Permutation shuffled(4, {seed});
    ++counts[{shuffled(0), shuffled(1), shuffled(2), shuffled(3)}];
  }
  ASSERT_EQ(counts.size(), 24U);
  for (const auto& [order, count] : counts) EXPECT_NEAR(count, kDraws / 24.0, 130);  // Four sigma.
}

TEST(Order, IsPinnedSoThatSavedStatesStayGood) {
  Order order{.samples = 1000, .global_batch_size = 4, .shuffle = Shuffle::kFull, .seed = 1};
  EXPECT_THAT(order.step_at({2, 40}).samples, testing::ElementsAre(676, 674, 902, 563));
  order.shuffle = Shuffle::kStreams;
  EXPECT_THAT(order.step_at({2, 40}).samples, testing::ElementsAre(795, 45, 735, 390));
  order.samples = 1'281'167;
  order.sample_bytes = 110'000;
  EXPECT_THAT(order.step_at({2, 40}).samples, testing::ElementsAre(447863, 772819, 91469, 73883));
}

TEST(Order, DataStoredClassByClassGivesBatchesAsVariedAsAFullShuffle) {
  const auto classes_in_batches = [](Shuffle shuffle) {
    std::size_t total = 0;
    for (const Samples& batch : global_batches({.samples = 30'000,
                                                .sample_bytes = 110'000,
                                                .global_batch_size = 64,
                                                .shuffle = shuffle})) {
      std::set<std::uint64_t> classes;
      for (const std::uint64_t sample : batch) classes.insert(sample / 300);
      total += classes.size();
    }
    return static_cast<double>(total);
  };
  EXPECT_NEAR(classes_in_batches(Shuffle::kStreams) / classes_in_batches(Shuffle::kFull), 1, 0.02);
}

TEST(ClassBalance, GivesEachClassItsShareAndEachOfItsSamplesATurn) {
  std::vector<std::int32_t> labels(900, 0);
  labels.resize(990, 3);
  labels.resize(1000, -1);
  const ClassBalance balance = must(ClassBalance::of(labels));
  std::vector<int> draws(labels.size());
  for (std::uint64_t epoch = 0; epoch < 9; ++epoch) {
    for (std::uint64_t draw = 0; draw < 1000; ++draw) ++draws[balance.sample_of(draw, epoch, 1, 7)];
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    EXPECT_EQ(draws[i], (std::map<int, int>{{0, 5}, {3, 50}, {-1, 0}}[labels[i]])) << i;
  }
}

TEST(BufferPool, ReusesOnlyWhatHasBeenLetGo) {
  auto pool = std::make_shared<BufferPool>(2);
  auto first = must(pool->take(100));
  const std::byte* address = first.get();
  const auto second = must(pool->take(100));
  EXPECT_NE(second.get(), address);
  first.reset();
  EXPECT_EQ(must(pool->take(100)).get(), address);
  pool.reset();  // `second` outlives it.
}

}  // namespace
}  // namespace tuppence
