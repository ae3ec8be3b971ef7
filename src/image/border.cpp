#include "image/border.h"

#include <algorithm>

namespace tuppence {

int pixel_shown_at(int place, int length, PaddingMode mode) {
  if (place >= 0 && place < length) return place;
  if (mode == PaddingMode::kConstant) return kOutside;
  if (mode == PaddingMode::kEdge || length == 1) return std::clamp(place, 0, length - 1);

  const int repeated_edge = mode == PaddingMode::kSymmetric ? 1 : 0;
  const std::int64_t period = std::int64_t{2} * (length - 1 + repeated_edge);
  const std::int64_t phase = (place % period + period) % period;
  return static_cast<int>(phase < length ? phase : period - phase - repeated_edge);
}

}  // namespace tuppence
