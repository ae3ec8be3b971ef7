#include "image/effects/adjustments.h"

namespace tuppence {

bool Adjust::is_pointwise() const {
  using enum Adjustment;
  return adjustment == kBrightness || adjustment == kSaturation || adjustment == kHue ||
         adjustment == kPosterize || adjustment == kSolarize;
}

void apply_effect(const Adjust& adjust, const Planes& picture, Workspace& workspace) {
  using enum Adjustment;
  const auto factor = static_cast<float>(adjust.amount);
  switch (adjust.adjustment) {
    case kBrightness: scale_brightness(picture, factor, workspace); break;
    case kContrast: scale_contrast(picture, factor, workspace); break;
    case kSaturation: scale_saturation(picture, factor, workspace); break;
    case kSharpness: scale_sharpness(picture, factor, workspace); break;
    case kHue: turn_hue(picture, adjust.amount, workspace); break;
    case kPosterize: posterize(picture, static_cast<int>(adjust.amount), workspace); break;
    case kSolarize: solarize(picture, adjust.amount, workspace); break;
    case kAutocontrast: autocontrast(picture, workspace); break;
    case kEqualize: equalize(picture); break;
  }
}

}  // namespace tuppence
