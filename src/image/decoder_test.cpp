#include "image/decoder.h"

#include "base/base_testing.h"
#include "base/random.h"
#include "image/image_testing.h"

namespace tuppence {
namespace {

using testing::HasSubstr;

std::vector<std::uint8_t> decode(const EncodedImage& image, const Rect& part,
                                 const Kernels& kernels = usable_kernels().front()) {
  Pixels buffer;
  return rgb_of(must(must(open_image(image, kernels))->decode(part, buffer)));
}

std::vector<std::uint8_t> part_of_whole(const std::string& jpeg, Size size, const Rect& part) {
  const EncodedImage plain{jpeg};
  Pixels buffer;
  return rgb_of(must(must(open_image(plain))->decode(Rect::all_of(size), buffer)).crop(part));
}

TEST(Decoder, ACropEqualsThatPartOfAWholeDecode) {
  constexpr std::array<Size, 5> kSubsamplings{{{1, 1}, {2, 1}, {1, 2}, {2, 2}, {4, 1}}};
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    Random random{seed};
    const Size size{1 + random.below(90), 1 + random.below(90)};
    const auto [across, down] = kSubsamplings[seed % kSubsamplings.size()];
    const std::string jpeg =
        make_jpeg(size, seed, {across, down, random.below(4) == 0, random.below(3)});
    const Rect part = random_part(size, random);
    ASSERT_EQ(decode({jpeg}, part), part_of_whole(jpeg, size, part)) << "seed " << seed;
  }
}

/// Large enough to be worth entry points.
Size indexable_size(Random& random) { return {150 + random.below(150), 8 + random.below(50)}; }

TEST(EntryPoints, GiveTheLibrarysPixelsForAnyCropOnEveryInstructionSet) {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    const Size size = indexable_size(random);
    const PackedImage image(make_jpeg(size, seed, random_common_style(random)));
    ASSERT_FALSE(image.entry_points.empty());
    ASSERT_LE(image.entry_points.size(), image.bytes.size() / 24);

    const Rect part = random_part(size, random);
    const auto expected = part_of_whole(image.bytes, size, part);
    for (const Kernels& kernels : usable_kernels())
      ASSERT_EQ(decode(image.view(), part, kernels), expected) << kernels.name;
  }
}

/// Smooth pictures have blocks that end at once, and the finest noise has ones that never do.
TEST(EntryPoints, ServeSmoothAndNoisyPicturesOfAnyQuality) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    const Size size{900 + random.below(100), 1 + random.below(100)};
    JpegStyle style = random_common_style(random);
    style.quality = 30 + 10 * random.below(8);
    style.noise = 1 << random.below(9);
    const PackedImage image(make_jpeg(size, seed, style));
    ASSERT_FALSE(image.entry_points.empty());

    for (const Rect& part : {Rect::all_of(size), random_part(size, random)}) {
      ASSERT_EQ(decode(image.view(), part), part_of_whole(image.bytes, size, part));
    }
  }
}

TEST(EntryPoints, OfAnotherFormatLeaveThePictureToTheLibrary) {
  PackedImage image(make_jpeg({300, 40}, 1));
  image.entry_points[0] = 1;
  const Rect part{100, 10, 50, 20};
  EXPECT_EQ(decode(image.view(), part), part_of_whole(image.bytes, {300, 40}, part));
}

std::string with_orientation(std::string jpeg, char number) {
  using namespace std::string_literals;
  const std::string entry = "\x01\x12\0\3\0\0\0\1\0"s + number + "\0\0"s;
  return jpeg.insert(2, "\xFF\xE1\0\x1E"s + "Exif\0\0MM\0*\0\0\0\x08\0\1"s + entry);
}

TEST(EntryPoints, ServeAnyCropOfATurnedPicture) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    const Size size = indexable_size(random);
    const auto number = static_cast<char>(1 + seed % 8);
    const PackedImage image(
        with_orientation(make_jpeg(size, seed, random_common_style(random)), number));
    ASSERT_FALSE(image.entry_points.empty());

    Pixels buffer;
    Pixels whole;
    const EncodedImage plain{image.bytes};
    Orientation::numbered(number).turn(
        must(must(open_image(plain))->decode(Rect::all_of(size), buffer)), whole);
    const auto decoder = upright(must(open_image(image.view())));
    ASSERT_EQ(decoder->size(), whole.view().size);
    const Rect part = random_part(decoder->size(), random);
    ASSERT_EQ(rgb_of(must(decoder->decode(part, buffer))), rgb_of(whole.view().crop(part)));
  }
}

TEST(EntryPoints, AreLeftOutWhereOnlyTheLibraryIsRight) {
  for (const JpegStyle& style : {JpegStyle{.progressive = true}, JpegStyle{.chroma_across = 4},
                                 JpegStyle{.coded_as_rgb = true}}) {
    EXPECT_TRUE(must(index_image(make_jpeg({300, 40}, 1, style))).empty());
  }
}

/// Worth running under the sanitizers, which see a stray access that does not crash.
TEST(EntryPoints, AnyDamageToThemOrThePictureIsAnErrorOrAPictureButNeverACrash) {
  int errors = 0;
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random{seed};
    const Size size = indexable_size(random);
    const PackedImage sound(make_jpeg(size, seed, random_common_style(random)));
    for (int trial = 0; trial < 300; ++trial) {
      PackedImage image = sound;
      std::string& victim = trial % 3 == 0 ? image.entry_points : image.bytes;
      const int reach = trial % 3 == 1 ? 700 : static_cast<int>(victim.size());  // 700: the header.
      for (int i = random.below(3); i >= 0; --i)
        victim[random.below(reach)] = static_cast<char>(random.next());
      if (trial % 10 == 0) victim.resize(random.below(reach));

      Pixels buffer;
      const auto decoded = open_image(image.view()).and_then([&](const auto& decoder) {
        return decoder->decode(random_part(decoder->size(), random), buffer);
      });
      errors += decoded ? 0 : 1;
    }
  }
  EXPECT_GT(errors, 1000);
}

TEST(Decoder, AJpegCutAtAnyByteIsAnError) {
  for (const bool progressive : {false, true}) {
    const std::string jpeg = make_jpeg({24, 24}, 1, {.progressive = progressive});
    for (std::size_t length = 0; length < jpeg.size() - 2; ++length) {
      ASSERT_FALSE(index_image(jpeg.substr(0, length))) << length;
    }
    EXPECT_TRUE(index_image(jpeg + "trailing bytes"));
  }
}

TEST(Decoder, AHeaderThatClaimsTooManyPixelsIsRefused) {
  std::string jpeg = make_jpeg({8, 8}, 1);
  jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\xEA\x60\xEA\x60");
  EXPECT_THAT(error_of(index_image(jpeg)), HasSubstr("60000x60000 pixels is over the limit"));
}

}  // namespace
}  // namespace tuppence
