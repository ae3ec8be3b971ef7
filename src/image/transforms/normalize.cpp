#include <algorithm>

#include "image/transforms.h"

namespace tuppence {

Result<> Normalize::check() const {
  if (std::ranges::count(std, 0.0F) > 0) return bad_input("std must not be 0");
  return {};
}

void Normalize::apply(std::span<const std::uint8_t> planes, float* out) const {
  const std::size_t area = planes.size() / kChannels;
  for (std::size_t channel = 0; channel < kChannels; ++channel) {
    // A table keeps torchvision's two divisions, and so its exact floats, out of the loop.
    std::array<float, 256> table;
    for (std::size_t level = 0; level < table.size(); ++level) {
      table[level] = (static_cast<float>(level) / 255 - mean[channel]) / std[channel];
    }
    for (const std::uint8_t level : planes.subspan(channel * area, area)) *out++ = table[level];
  }
}

}  // namespace tuppence
