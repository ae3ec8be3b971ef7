#include "image/framing.h"

#include "base/base_testing.h"

namespace tuppence {
namespace {

std::vector<Stage> stages_of(const std::vector<Change>& changes) {
  Edits edits;
  edits.reset({500, 375});
  for (const Change& change : changes) edits.add(change);
  Framing framing;
  framing.fold(edits);
  return {framing.stages().begin(), framing.stages().end()};
}

TEST(Framing, ResizeThenCropIsOneStageThatComputesOnlyTheCrop) {
  const auto stages = stages_of({Scale{{341, 256}}, Crop{{58, 16, 224, 224}}});
  ASSERT_EQ(stages.size(), 1);
  EXPECT_EQ(stages[0].window, (Rect{58, 16, 224, 224}));
}

TEST(Framing, PaddingAndFlipsFoldIntoTheResize) {
  const auto stages = stages_of({Crop{{9, 9, 99, 99}}, Scale{{32, 32}}, Crop{{-4, -4, 40, 40}},
                                 Flip::kVertical, Crop{{1, 7, 32, 32}}, Crop{{5, 0, 32, 32}}});
  EXPECT_EQ(stages.size(), 1);
}

TEST(Framing, ACropGoesAheadOfAnEffectOnlyIfThatIsPointwise) {
  const Crop crop{{10, 20, 30, 40}};
  const auto stages = stages_of({Adjust{Adjustment::kHue, 0.1}, crop});
  ASSERT_EQ(stages.size(), 1);
  EXPECT_EQ(stages[0].reach(), crop.part);
  EXPECT_EQ(stages_of({Adjust{Adjustment::kContrast, 2}, crop}).size(), 2);
}

TEST(Framing, AFlipGoesAheadOfAnyEffectButAWarp) {
  EXPECT_EQ(stages_of({Adjust{Adjustment::kEqualize}, Blur{}, Flip::kHorizontal}).size(), 1);
  EXPECT_EQ(stages_of({Warp{}, Flip::kHorizontal}).size(), 2);
}

}  // namespace
}  // namespace tuppence
