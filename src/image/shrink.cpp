#include "image/shrink.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "image/jpeg_encoder.h"
#include "image/resampler.h"

namespace tuppence {
namespace {

/// The file's comment goes on with the size that it had, by which positions can be scaled.
constexpr std::string_view kComment = "Shrunk by Tuppence from ";
constexpr std::size_t kCommentAt = 24;  // After the start marker, JFIF's header and its own.

Axis shrunk_axis(int length, std::int64_t longer_side, std::int64_t max_side) {
  const int shrunk =
      std::max(1, static_cast<int>((length * max_side + longer_side / 2) / longer_side));
  return {.source_length = length,
          .scaled_length = shrunk,
          .length = shrunk,
          .filter = Filter::kBicubic};
}

}  // namespace

Result<std::string> shrink_image(std::unique_ptr<Decoder> original, const Shrinking& shrinking) {
  const std::unique_ptr<Decoder> shown = upright(std::move(original));
  const auto [width, height] = shown->size();
  const Axis across = shrunk_axis(width, std::max(width, height), shrinking.max_side);
  const Axis down = shrunk_axis(height, std::max(width, height), shrinking.max_side);

  const Size size{across.length, down.length};
  std::vector<std::uint8_t> bytes(size.area() * kChannels);
  const Planes shrunk{bytes.data(), size};
  TRY(Resampler(usable_kernels().front()).resample(*shown, across, down, shrunk));
  return encode_jpeg(shrunk, shrinking.quality, fmt::format("{}{}x{}", kComment, width, height));
}

bool was_shrunk(std::string_view bytes) {
  return bytes.size() > kCommentAt && bytes.substr(kCommentAt).starts_with(kComment);
}

}  // namespace tuppence
