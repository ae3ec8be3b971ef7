// Decodes and resizes any bytes as a picture with any entry points. An input is the size of the
// entry points (u16), the entry points, and the file.

#include <cstdlib>
#include <optional>
#include <thread>

#include "base/wire.h"
#include "image/image_testing.h"
#include "image/resampler.h"

namespace tuppence {
namespace {

constexpr std::size_t kMostFuzzedPixels = 1 << 18;

using Octets = std::vector<std::uint8_t>;

std::optional<Octets> resample(const EncodedImage& image, const Kernels& kernels) {
  auto opened = open_image(image, kernels);
  if (!opened || (*opened)->size().area() > kMostFuzzedPixels) return std::nullopt;
  const auto decoder = upright(*std::move(opened));

  Random random{image.bytes.size()};
  const Axis across = random_axis(decoder->size().width, random);
  const Axis down = random_axis(decoder->size().height, random);
  const Size size{across.length, down.length};
  Octets out(size.area() * kChannels);
  if (!Resampler(kernels).resample(*decoder, across, down, {out.data(), size})) return std::nullopt;
  return out;
}

void check(const EncodedImage& image) {
  const auto result = resample(image, usable_kernels().front());
  const Kernels& other = usable_kernels()[image.bytes.size() % usable_kernels().size()];
  if (resample(image, other) != result) std::abort();

  // Whatever packing accepts must give the library's pixels from any of its entry points.
  const auto expected = resample({image.bytes}, usable_kernels().front());
  const auto found = expected ? index_image(image.bytes).value_or("") : "";
  if (!found.empty() && resample({image.bytes, found}, other) != expected) std::abort();
}

std::string sound_input(std::uint64_t seed) {
  Random random{seed};
  const PackedImage image(
      make_jpeg({30 + random.below(90), 1 + random.below(50)}, seed, random_common_style(random)));
  std::string input;
  append_number(input, static_cast<std::uint16_t>(image.entry_points.size()));
  return input + image.entry_points + image.bytes;
}

}  // namespace
}  // namespace tuppence

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

/// Chance alone would never make entry points that suit a picture.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  if (seed % 50 != 0) return LLVMFuzzerMutate(data, size, most);
  return tuppence::sound_input(seed).copy(reinterpret_cast<char*>(data), most);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < sizeof(std::uint16_t)) return 0;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::string_view rest = input.substr(sizeof(std::uint16_t));

  // A copy, and a new thread, so that each buffer is no larger than this picture needs.
  const std::string entry_points(rest.substr(0, tuppence::number_at<std::uint16_t>(input, 0)));
  std::thread([&] { tuppence::check({rest.substr(entry_points.size()), entry_points}); }).join();
  return 0;
}
// NOLINTEND(readability-identifier-naming)
