#include "image/resampler.h"

#include "base/base_testing.h"
#include "base/random.h"
#include "image/image_testing.h"

namespace tuppence {
namespace {

using Octets = std::vector<std::uint8_t>;

Octets resample(const EncodedImage& image, const Axis& across, const Axis& down,
                const Kernels& kernels = usable_kernels().front()) {
  const Size size{across.length, down.length};
  Octets out(size.area() * kChannels);
  must(Resampler(kernels).resample(*must(open_image(image)), across, down, {out.data(), size}));
  return out;
}

Axis whole(int from, int to) { return {.source_length = from, .scaled_length = to, .length = to}; }

TEST(Resampler, EveryInstructionSetGivesTheReferencesBytes) {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    Random random{seed};
    const Size size{1 + random.below(400), 1 + random.below(60)};
    const PackedImage jpeg(make_jpeg(size, seed, {.quality = 95}));
    const Axis across = random_axis(size.width, random);
    const Axis down = random_axis(size.height, random);

    const Octets expected = resample(jpeg.view(), across, down, kReferenceKernels);
    for (const Kernels& kernels : usable_kernels()) {
      ASSERT_EQ(resample(jpeg.view(), across, down, kernels), expected)
          << kernels.name << ", seed " << seed;
    }
  }
}

/// Shuffles reach only so far, and give way to another kernel at a threefold shrink.
TEST(Resampler, TheKernelsAgreeAtEveryScaleAroundThreefold) {
  for (int width = 150; width < 240; ++width) {
    const PackedImage jpeg(make_jpeg({width, 3}, width));
    Axis across = whole(width, 67);
    across.filter = static_cast<Filter>(width % 3);
    across.reversed = width % 2 == 0;
    const Octets expected = resample(jpeg.view(), across, whole(3, 3), kReferenceKernels);
    for (const Kernels& kernels : usable_kernels()) {
      ASSERT_EQ(resample(jpeg.view(), across, whole(3, 3), kernels), expected) << width;
    }
  }
}

TEST(Resampler, APictureInMemoryGivesWhatItsFileDoes) {
  Resampler reused(usable_kernels().front());
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random{seed};
    const Size size{1 + random.below(200), 1 + random.below(200)};
    const PackedImage jpeg(make_jpeg(size, seed));
    Octets copy =
        resample(jpeg.view(), whole(size.width, size.width), whole(size.height, size.height));
    const Axis across = random_axis(size.width, random);
    const Axis down = random_axis(size.height, random);

    const Octets expected = resample(jpeg.view(), across, down);
    Octets out(expected.size());
    reused.resample({copy.data(), size}, across, down, {out.data(), {across.length, down.length}});
    ASSERT_EQ(out, expected) << "seed " << seed;
  }
}

TEST(Taps, AddUpToOneAtAnyScale) {
  Taps taps;
  for (const auto& [from, to] : {std::pair{1, 500}, {500, 1}, {60'000, 3}, {333, 224}, {7, 7}}) {
    for (const Filter filter : {Filter::kBilinear, Filter::kBicubic, Filter::kNearest}) {
      Axis axis = whole(from, to);
      axis.filter = filter;
      taps.compute(axis, Taps::Direction::kDown);
      for (int i = 0; i < to; ++i) {
        int sum = 0;
        for (int k = 0; k < 2 * taps.pairs; ++k) sum += taps.weight(i, k);
        ASSERT_EQ(sum, 1 << kWeightBits);
      }
    }
  }
}

}  // namespace
}  // namespace tuppence
