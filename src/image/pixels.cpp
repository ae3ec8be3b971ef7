#include "image/pixels.h"

#include <algorithm>
#include <cstring>

namespace tuppence {

Rect Rect::overlap(const Rect& other) const {
  const int left = std::max(x, other.x);
  const int top = std::max(y, other.y);
  return {left, top, std::max(0, std::min(right(), other.right()) - left),
          std::max(0, std::min(bottom(), other.bottom()) - top)};
}

Result<> check_pixel_limit(Size size) {
  constexpr int kLongestSide = 1'000'000;
  const auto over = [&](std::string_view limit) {
    return bad_input("{}x{} pixels is over the limit of {}", size.width, size.height, limit);
  };
  if (size.area() > kMostPixels) return over("250 million");
  if (std::max(size.width, size.height) > kLongestSide) return over("a million on a side");
  return {};
}

bool have_same_colours(const PixelView& a, const PixelView& b) {
  if (a.size != b.size) return false;
  for (int y = 0; y < a.size.height; ++y) {
    for (std::ptrdiff_t at = 0; at < a.size.width * kPixelBytes; at += kPixelBytes) {
      if (std::memcmp(a.row(y) + at, b.row(y) + at, kChannels) != 0) return false;
    }
  }
  return true;
}

void Pixels::reset(Size size) {
  size_ = size;
  const std::size_t needed = size.area() * kPixelBytes + kKernelSlack;
  if (needed <= capacity_) return;
  bytes_ = std::make_unique_for_overwrite<std::uint8_t[]>(needed);  // NOLINT(*-avoid-c-arrays)
  capacity_ = needed;
}

}  // namespace tuppence
