#include "loader/finish/finisher.h"

#include <bit>
#include <cmath>

#include "base/base_testing.h"
#include "base/random.h"

namespace tuppence {
namespace {

Finish random_finish(Random& random) {
  Finish finish{.layout = {static_cast<ValueType>(random.below(4)), random.below(2) == 0}};
  const int mixed_at = random.below(3);
  const auto add_steps = [&](bool is_on_levels, int stage) {
    finish.steps.emplace_back(RandomErasing{.is_on_levels = is_on_levels, .stream = random.next()});
    if (stage != mixed_at) return;
    finish.steps.emplace_back(
        Mixing{{{MixKind::kMixUp}, {MixKind::kCutMix}}, {1, 1}, is_on_levels});
  };
  add_steps(true, 0);
  if (finish.layout.type == ValueType::kUint8) return finish;
  const auto any = [&] { return static_cast<float>(random.uniform(0.01, 1)); };
  finish.steps.emplace_back(Normalize{{any(), any(), any()}, {any(), any(), any()}});
  add_steps(false, 1);
  return finish;
}

TEST(Finisher, EveryInstructionSetGivesTheReferencesBytesAndNoMore) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random{seed};
    const Finish finish = random_finish(random);
    const Size size{1 + random.below(70), 1 + random.below(70)};
    std::vector<std::uint8_t> levels(2 * Layout{}.bytes_of(size));
    for (std::uint8_t& level : levels) level = random.below(256);
    const std::array seeds{random.next(), random.next()};

    const auto finished = [&](const FinishKernels& kernels) {
      std::vector<std::byte> out(finish.layout.bytes_of(size) + 256, std::byte{7});
      Finisher(kernels).write(finish, {levels.data(), size, seeds, seed}, seed % 2, out.data());
      return out;
    };
    const auto expected = finished(kReferenceFinishKernels);
    for (const FinishKernels& kernels : usable_finish_kernels()) {
      ASSERT_EQ(finished(kernels), expected) << kernels.name << ", seed " << seed;
    }
  }
}

TEST(FinishKernels, AllRoundTiesAndExtremesAlike) {
  // Each float whose low bits are those of a tie in either format, and the two beside it.
  std::vector<float> values;
  for (std::uint64_t bits = 0; bits >> 32 == 0; bits += 1 << 12) {
    for (const std::uint64_t near : {bits - 1, bits, bits + 1}) {
      const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(near));
      if (!std::isnan(value)) values.push_back(value);
    }
  }
  for (const auto kernel : {&FinishKernels::to_float16, &FinishKernels::to_bfloat16}) {
    std::vector<std::uint16_t> expected(values.size());
    (kReferenceFinishKernels.*kernel)(values, expected.data());
    for (const FinishKernels& kernels : usable_finish_kernels()) {
      std::vector<std::uint16_t> converted(values.size());
      (kernels.*kernel)(values, converted.data());
      EXPECT_TRUE(converted == expected) << kernels.name;
    }
  }
}

}  // namespace
}  // namespace tuppence
