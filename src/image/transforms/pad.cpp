#include <algorithm>

#include "image/transforms.h"

namespace tuppence {
namespace {

Rect with_margins(Size picture, int left, int top, int right, int bottom) {
  return {-left, -top, left + picture.width + right, top + picture.height + bottom};
}

}  // namespace

Result<> Pad::check() const {
  constexpr int kWidestMargin = 1'000'000;
  const auto [least, most] = std::minmax({left, top, right, bottom});
  if (least < -kWidestMargin || most > kWidestMargin) {
    return bad_input("padding must be at most a million pixels");
  }
  return {};
}

Result<> Pad::apply(Edits& edits, Random& /*random*/) const {
  // What is cropped goes first, so that no reflection shows it.
  const Size picture = edits.size();
  const Rect kept = with_margins(picture, left, top, right, bottom).overlap(Rect::all_of(picture));
  if (kept.size().area() == 0) {
    return bad_input("negative padding leaves nothing of a picture of {}x{}", picture.width,
                     picture.height);
  }
  if (kept.size() != picture) edits.add(Crop{kept});

  const Rect padded = with_margins(kept.size(), std::max(left, 0), std::max(top, 0),
                                   std::max(right, 0), std::max(bottom, 0));
  if (padded.size() != kept.size()) edits.add(Crop{padded, border});
  return {};
}

}  // namespace tuppence
