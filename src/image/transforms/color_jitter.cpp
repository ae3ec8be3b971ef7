#include <utility>

#include "image/transforms.h"

namespace tuppence {
namespace {

Result<> check_range(std::string_view name, const std::optional<Range>& range,
                     const Range& bounds) {
  if (!range) return {};
  const auto [least, most] = *range;
  if (bounds[0] <= least && least <= most && most <= bounds[1]) return {};
  return bad_input("{} must be (least, most) from {} to {}, not ({}, {})", name, bounds[0],
                   bounds[1], least, most);
}

}  // namespace

Result<> ColorJitter::check() const {
  TRY(check_range("brightness", brightness, {0, kGreatestFactor}));
  TRY(check_range("contrast", contrast, {0, kGreatestFactor}));
  TRY(check_range("saturation", saturation, {0, kGreatestFactor}));
  return check_range("hue", hue, {-0.5, 0.5});
}

Result<> ColorJitter::apply(Edits& edits, Random& random) const {
  std::array steps{
      std::pair{Adjustment::kBrightness, brightness}, std::pair{Adjustment::kContrast, contrast},
      std::pair{Adjustment::kSaturation, saturation}, std::pair{Adjustment::kHue, hue}};
  for (int left = steps.size(); left > 0; --left) {
    std::swap(steps[left - 1], steps[random.below(left)]);
    const auto& [adjustment, range] = steps[left - 1];
    if (range) edits.add(Adjust{adjustment, random.uniform((*range)[0], (*range)[1])});
  }
  return {};
}

}  // namespace tuppence
