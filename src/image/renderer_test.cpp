#include "image/renderer.h"

#include "base/base_testing.h"
#include "image/image_testing.h"

namespace tuppence {
namespace {

using Values = std::vector<std::uint8_t>;

Values render(const EncodedImage& jpeg, const Recipe& recipe, const Kernels& kernels) {
  Renderer renderer(recipe, kernels);
  const Size size = must(renderer.prepare(jpeg, {7}));
  Values out(size.area() * kChannels);
  must(renderer.render({out.data(), size}));
  return out;
}

Size random_size(Random& random, int most) {
  return {1 + random.below(most), 1 + random.below(most)};
}

Transform random_transform(Random& random) {
  const Filter filter = random.below(2) == 0 ? Filter::kBilinear : Filter::kNearest;
  const Border border{static_cast<PaddingMode>(random.below(4))};
  switch (random.below(5)) {
    case 0: return {RandomResizedCrop{.size = random_size(random, 70), .interpolation = filter}};
    case 1: return {RandomFlip{.is_vertical = random.below(2) == 0}};
    case 2: return {Resize{.size = random_size(random, 70), .interpolation = filter}};
    case 3: return {RandomCrop{random_size(random, 70), {.border = border}, true}};
    default: return {CenterCrop{random_size(random, 70)}};
  }
}

TEST(Renderer, EveryInstructionSetGivesTheReferencesBytes) {
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    Random random{seed};
    const Size size = random_size(random, 150);
    const int chroma = 1 + random.below(2);
    const PackedImage jpeg(make_jpeg(size, seed, {chroma, chroma}));
    Recipe recipe;
    for (int i = random.below(4); i > 0; --i) recipe.transforms.push_back(random_transform(random));

    const Values expected = render(jpeg.view(), recipe, kReferenceKernels);
    for (const Kernels& kernels : usable_kernels()) {
      ASSERT_EQ(render(jpeg.view(), recipe, kernels), expected)
          << kernels.name << ", seed " << seed;
    }
  }
}

}  // namespace
}  // namespace tuppence
