#include "image/renderer.h"

#include "base/base_testing.h"
#include "image/image_testing.h"

namespace tuppence {
namespace {

using Values = std::vector<std::uint8_t>;

Values first_view(const EncodedImage& jpeg, const Recipe& recipe, const Kernels& kernels) {
  Renderer renderer(recipe, kernels);
  must(renderer.prepare(jpeg, {7}));
  Values out(renderer.size_of(0).area() * kChannels);
  must(renderer.render(0, {out.data(), renderer.size_of(0)}));
  return out;
}

Size random_size(Random& random, int most) {
  return {1 + random.below(most), 1 + random.below(most)};
}

Transform random_transform(Random& random) {
  const auto filter = static_cast<Filter>(random.below(3));
  const Border border{static_cast<PaddingMode>(random.below(4))};
  switch (random.below(5)) {
    case 0: return {RandomResizedCrop{.size = random_size(random, 70), .interpolation = filter}};
    case 1: return {RandomFlip{.is_vertical = random.below(2) == 0}};
    case 2: return {Resize{.size = random_size(random, 70), .interpolation = filter}};
    case 3: return {RandomCrop{random_size(random, 70), {.border = border}, true}};
    default: return {CenterCrop{random_size(random, 70)}};
  }
}

std::vector<Transform> random_view(Random& random) {
  std::vector<Transform> transforms(random.below(4));
  for (Transform& transform : transforms) transform = random_transform(random);
  return transforms;
}

TEST(Renderer, NeitherTheInstructionSetNorAnotherViewChangesAByte) {
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    Random random{seed};
    const Size size = random_size(random, 150);
    const int chroma = 1 + random.below(2);
    const PackedImage jpeg(make_jpeg(size, seed, {chroma, chroma}));
    Recipe recipe{{random_view(random)}};

    const Values expected = first_view(jpeg.view(), recipe, kReferenceKernels);
    for (const Kernels& kernels : usable_kernels()) {
      ASSERT_EQ(first_view(jpeg.view(), recipe, kernels), expected)
          << kernels.name << ", seed " << seed;
    }
    recipe.views.push_back(random_view(random));
    ASSERT_EQ(first_view(jpeg.view(), recipe, usable_kernels().front()), expected)
        << "seed " << seed;
  }
}

}  // namespace
}  // namespace tuppence
