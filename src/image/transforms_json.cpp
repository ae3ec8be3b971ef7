#include "image/transforms_json.h"

#include "base/json.h"

namespace tuppence {
namespace {

constexpr auto kFilterNames = names_of<Filter>("bilinear", "bicubic", "nearest");

}  // namespace

TUPPENCE_JSON_NAMED(Filter, kFilterNames);
TUPPENCE_JSON_NAMED(PaddingMode, kPaddingModeNames);
TUPPENCE_JSON_NAMED(Adjustment, kAdjustmentNames);
TUPPENCE_JSON_FIELDS(Size, width, height);
TUPPENCE_JSON_FIELDS(Border, mode, fill);
TUPPENCE_JSON_FIELDS(Adjust, adjustment, amount);
TUPPENCE_JSON_FIELDS(AugmentSettings, num_magnitude_bins, interpolation, fill);

TUPPENCE_JSON_FIELDS(RandomResizedCrop, size, scale, ratio, interpolation);
TUPPENCE_JSON_FIELDS(Resize, size, short_side, max_size, interpolation);
TUPPENCE_JSON_FIELDS(CenterCrop, size);
TUPPENCE_JSON_FIELDS(Pad, left, top, right, bottom, border);
TUPPENCE_JSON_FIELDS(RandomCrop, size, padding, pad_if_needed);
TUPPENCE_JSON_FIELDS(RandomFlip, is_vertical, p);
TUPPENCE_JSON_FIELDS(ColorJitter, brightness, contrast, saturation, hue);
TUPPENCE_JSON_FIELDS(RandomAdjust, adjust, p);
TUPPENCE_JSON_FIELDS(GaussianBlur, kernel_size, sigma);
TUPPENCE_JSON_FIELDS(RandAugment, num_ops, magnitude, settings);
TUPPENCE_JSON_FIELDS(TrivialAugmentWide, settings);

// `parse` reads the transforms within these.
TUPPENCE_JSON_FIELDS(RandomApply, p);
TUPPENCE_JSON_FIELDS(RandomChoice, p);

namespace {

std::string name_of(const Json& json) { return json.value("transform", ""); }

template <class Kind>
Result<Transform> parse(const Json& json) {
  auto transform = TRY(json_as<Kind>(json));
  if constexpr (requires { transform.transforms; }) {
    for (const Json& inner : json.value("transforms", Json::array())) {
      transform.transforms.push_back(TRY(at(name_of(inner), parse_transform(inner))));
    }
  }
  TRY(transform.check());
  return Transform{std::move(transform)};
}

}  // namespace

Result<Transform> parse_transform(const Json& json) {
  using Parser = std::pair<std::string_view, Result<Transform> (*)(const Json&)>;
  static constexpr auto kParsers = std::to_array<Parser>({
      {"CenterCrop", parse<CenterCrop>},
      {"ColorJitter", parse<ColorJitter>},
      {"GaussianBlur", parse<GaussianBlur>},
      {"Grayscale", parse<RandomAdjust>},
      {"Pad", parse<Pad>},
      {"RandAugment", parse<RandAugment>},
      {"RandomAdjustSharpness", parse<RandomAdjust>},
      {"RandomApply", parse<RandomApply>},
      {"RandomAutocontrast", parse<RandomAdjust>},
      {"RandomChoice", parse<RandomChoice>},
      {"RandomCrop", parse<RandomCrop>},
      {"RandomEqualize", parse<RandomAdjust>},
      {"RandomGrayscale", parse<RandomAdjust>},
      {"RandomHorizontalFlip", parse<RandomFlip>},
      {"RandomInvert", parse<RandomAdjust>},
      {"RandomPosterize", parse<RandomAdjust>},
      {"RandomResizedCrop", parse<RandomResizedCrop>},
      {"RandomSolarize", parse<RandomAdjust>},
      {"RandomVerticalFlip", parse<RandomFlip>},
      {"Resize", parse<Resize>},
      {"TrivialAugmentWide", parse<TrivialAugmentWide>},
  });
  const auto* found = std::ranges::find(kParsers, name_of(json), &Parser::first);
  if (found != kParsers.end()) return found->second(json);
  return bad_input("there is no such transform");
}

}  // namespace tuppence
