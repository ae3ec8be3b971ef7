#include "image/effects.h"

#include "base/base_testing.h"
#include "base/random.h"

namespace tuppence {
namespace {

Effect random_effect(Random& random) {
  const auto linear = [&] {
    return Linear{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-20, 60)};
  };
  switch (random.below(4)) {
    case 0:
      return Blur{{1 + 2 * random.below(12), 1 + 2 * random.below(12)}, random.uniform(0.1, 5)};
    case 1: return Warp{linear(), linear(), static_cast<Filter>(random.below(3)), {1, 2, 3}};
    default: return Adjust{static_cast<Adjustment>(random.below(9)), random.uniform(0, 3)};
  }
}

TEST(Effects, EveryInstructionSetGivesTheSameBytes) {
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    Random random{seed};
    const Size size{1 + random.below(150), 1 + random.below(40)};
    std::vector<std::uint8_t> original(size.area() * kChannels);
    for (std::uint8_t& level : original) level = 5 + random.below(245);
    const Effect effect = random_effect(random);

    const auto result_with = [&](InstructionSet instructions) {
      std::vector<std::uint8_t> bytes = original;
      Workspace workspace{instructions};
      std::visit([&](const auto& kind) { apply_effect(kind, {bytes.data(), size}, workspace); },
                 effect);
      return bytes;
    };
    const auto expected = result_with(InstructionSet::kBaseline);
    for (const InstructionSet instructions : {InstructionSet::kAvx2, InstructionSet::kAvx512}) {
      if (instructions > best_instruction_set()) continue;
      ASSERT_EQ(result_with(instructions), expected) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace tuppence
