#include "image/decoder.h"

#include "base/base_testing.h"
#include "base/random.h"
#include "image/image_testing.h"

namespace tuppence {
namespace {

using testing::HasSubstr;

Rect random_part(Size size, Random& random) {
  const int x = random.below(size.width);
  const int y = random.below(size.height);
  return {x, y, 1 + random.below(size.width - x), 1 + random.below(size.height - y)};
}

TEST(Decoder, ACropEqualsThatPartOfAWholeDecode) {
  constexpr std::array<std::pair<int, int>, 5> kSubsamplings{
      {{1, 1}, {2, 1}, {1, 2}, {2, 2}, {4, 1}}};
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    Random random{seed};
    const Size size{1 + random.below(90), 1 + random.below(90)};
    const auto [across, down] = kSubsamplings[seed % kSubsamplings.size()];
    const std::string jpeg =
        make_jpeg(size, seed, {across, down, random.below(4) == 0, random.below(3)});
    const Rect part = random_part(size, random);

    Pixels whole;
    Pixels cropped;
    const PixelView expected = must(must(open_image(jpeg))->decode(Rect::all_of(size), whole));
    const PixelView got = must(must(open_image(jpeg))->decode(part, cropped));
    ASSERT_EQ(rgb_of(got), rgb_of(expected.crop(part))) << "seed " << seed;
  }
}

TEST(Decoder, AJpegCutAtAnyByteIsAnError) {
  Pixels buffer;
  for (const bool progressive : {false, true}) {
    const std::string jpeg = make_jpeg({24, 24}, 1, {.progressive = progressive});
    for (std::size_t length = 0; length < jpeg.size() - 2; ++length) {
      ASSERT_FALSE(check_image(jpeg.substr(0, length), buffer)) << length;
    }
    EXPECT_TRUE(check_image(jpeg + "trailing bytes", buffer));
  }
}

TEST(Decoder, AHeaderThatClaimsTooManyPixelsIsRefused) {
  std::string jpeg = make_jpeg({8, 8}, 1);
  jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\xEA\x60\xEA\x60");
  EXPECT_THAT(error_of(open_image(jpeg)), HasSubstr("60000x60000 pixels is over the limit"));
}

}  // namespace
}  // namespace tuppence
