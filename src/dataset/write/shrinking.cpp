#include "dataset/write/shrinking.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "image/jpeg_encoder.h"

namespace tuppence {
namespace {

Result<int> parse_up_to(int most, std::string_view what, std::string_view text) {
  const auto number = parse_number<int>(text);
  if (number && *number >= 1 && *number <= most) return *number;
  return bad_input("{} must be a whole number from 1 to {}, not '{}'", what, most, text);
}

bool is_picture(const FieldValue& value) { return value.type == FieldType::kImage; }

/// Either way up, since masks are seldom given their picture's EXIF data.
bool has_size(const FieldValue& picture, Size size) {
  const auto decoder = open_image({picture.bytes});
  return decoder && contains(std::array{size, Size{size.height, size.width}}, (*decoder)->size());
}

}  // namespace

Result<std::optional<Shrinking>> parse_shrinking(std::optional<std::string_view> max_side,
                                                 std::optional<std::string_view> quality) {
  if (!max_side && !quality) return std::nullopt;
  if (!max_side) {
    return bad_input("a quality is given, but no maximum side")
        .with_remedy("Only pictures that are shrunk are recoded. Give both, or neither.");
  }
  Shrinking shrinking{TRY(parse_up_to(kLongestJpegSide, "the maximum side", *max_side))};
  if (quality) shrinking.quality = TRY(parse_up_to(kBestJpegQuality, "the quality", *quality));
  return shrinking;
}

Result<bool> shrink_sample(Sample& sample, const Shrinking& shrinking) {
  const auto image = std::ranges::find(sample.values, kImageField, &FieldValue::name);
  if (image == sample.values.end() || !is_picture(*image)) return false;
  auto decoder = TRY(open_image({image->bytes}));
  if (!shrinking.applies_to(decoder->size())) return false;

  for (const FieldValue& other : sample.values) {
    if (&other == &*image || !is_picture(other) || !has_size(other, decoder->size())) continue;
    return conflict("'{}' has the size of the picture, and would not fit it once that is shrunk",
                    other.name)
        .with_remedy("Resize both before packing, or pack without a maximum side.");
  }
  image->bytes = TRY(shrink_image(std::move(decoder), shrinking));
  return true;
}

}  // namespace tuppence
