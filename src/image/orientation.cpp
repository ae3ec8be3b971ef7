#include "image/orientation.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace tuppence {

Orientation Orientation::numbered(unsigned number) {
  switch (number) {
    case 2: return {.right_to_left = true};
    case 3: return {.right_to_left = true, .bottom_to_top = true};
    case 4: return {.bottom_to_top = true};
    case 5: return {.transposed = true};
    case 6: return {.bottom_to_top = true, .transposed = true};
    case 7: return {.right_to_left = true, .bottom_to_top = true, .transposed = true};
    case 8: return {.right_to_left = true, .transposed = true};
    default: return {};
  }
}

Size Orientation::shown_size(Size stored) const {
  return transposed ? Size{stored.height, stored.width} : stored;
}

Rect Orientation::stored_part(const Rect& shown, Size stored) const {
  Rect part = transposed ? Rect{shown.y, shown.x, shown.height, shown.width} : shown;
  if (right_to_left) part.x = stored.width - part.right();
  if (bottom_to_top) part.y = stored.height - part.bottom();
  return part;
}

void Orientation::turn(const PixelView& stored, Pixels& shown) const {
  const std::uint8_t* corner = stored.row(bottom_to_top ? stored.size.height - 1 : 0) +
                               (right_to_left ? stored.size.width - 1 : 0) * kPixelBytes;
  std::ptrdiff_t across = right_to_left ? -kPixelBytes : kPixelBytes;
  std::ptrdiff_t down = bottom_to_top ? -stored.stride : stored.stride;
  if (transposed) std::swap(across, down);

  // In narrow bands, so that the rows from which a transposed band reads stay in the cache.
  constexpr int kBand = 64;
  const Size size = shown_size(stored.size);
  shown.reset(size);
  for (int left = 0; left < size.width; left += kBand) {
    const int right = std::min(left + kBand, size.width);
    for (int y = 0; y < size.height; ++y) {
      std::uint8_t* row = shown.row(y);
      for (int x = left; x < right; ++x) {
        std::memcpy(row + x * kPixelBytes, corner + y * down + x * across, kPixelBytes);
      }
    }
  }
}

}  // namespace tuppence
