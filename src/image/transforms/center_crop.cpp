#include <cmath>

#include "image/transforms.h"

namespace tuppence {
namespace {

/// torchvision rounds a margin's half pixel to even, and gives the odd pixel of padding to the end.
int centred(int whole, int part) {
  return part > whole ? -((part - whole) / 2) : static_cast<int>(std::lrint((whole - part) / 2.0));
}

}  // namespace

Result<> CenterCrop::check() const { return check_output_size(size); }

Result<> CenterCrop::apply(Edits& edits, Random& /*random*/) const {
  const Size picture = edits.size();
  edits.add(Crop{Rect::all_of(size).moved_by(centred(picture.width, size.width),
                                             centred(picture.height, size.height))});
  return {};
}

}  // namespace tuppence
