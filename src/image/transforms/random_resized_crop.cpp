#include <algorithm>
#include <cmath>

#include "image/transforms.h"

namespace tuppence {
namespace {

/// The largest central crop whose shape is within `ratio`.
Rect central_crop(Size picture, const Range& ratio) {
  const double shape = static_cast<double>(picture.width) / picture.height;
  Size crop = picture;
  if (shape < ratio[0]) crop.height = static_cast<int>(std::lrint(picture.width / ratio[0]));
  if (shape > ratio[1]) crop.width = static_cast<int>(std::lrint(picture.height * ratio[1]));
  crop = {std::max(crop.width, 1), std::max(crop.height, 1)};
  return Rect::all_of(crop).moved_by((picture.width - crop.width) / 2,
                                     (picture.height - crop.height) / 2);
}

Rect draw_crop(const RandomResizedCrop& settings, Size picture, Random& random) {
  const auto& [size, scale, ratio, interpolation] = settings;
  for (int attempt = 0; attempt < kTriesForBox; ++attempt) {
    const auto [width, height] = draw_sides(picture, scale, ratio, random);
    if (width < 1 || width > picture.width || height < 1 || height > picture.height) continue;
    return draw_place({static_cast<int>(width), static_cast<int>(height)}, picture, random);
  }
  return central_crop(picture, ratio);
}

}  // namespace

Result<> RandomResizedCrop::check() const {
  if (scale[0] < 0 || scale[0] > scale[1]) return bad_input("scale must be (least, most), from 0");
  TRY(check_ratio(ratio));
  return check_output_size(size);
}

Result<> RandomResizedCrop::apply(Edits& edits, Random& random) const {
  edits.add(Crop{draw_crop(*this, edits.size(), random)});
  edits.add(Scale{size, interpolation});
  return {};
}

}  // namespace tuppence
