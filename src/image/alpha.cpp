#include "image/alpha.h"

#include <algorithm>

namespace tuppence {
namespace {

constexpr int kOpaque = 255;

template <class Blend>
void blend_each(Pixels& pixels, const Blend& blend) {
  std::uint8_t* pixel = pixels.row(0);
  for (std::size_t left = pixels.view().size.area(); left > 0; --left, pixel += kPixelBytes) {
    const int alpha = pixel[kChannels];
    if (alpha == kOpaque) continue;
    for (int channel = 0; channel < kChannels; ++channel) {
      pixel[channel] = blend(pixel[channel], alpha);
    }
  }
}

}  // namespace

void lay_over_white(Pixels& pixels) {
  blend_each(pixels, [](int colour, int alpha) {
    return (colour * alpha + kOpaque / 2) / kOpaque + kOpaque - alpha;
  });
}

void lay_premultiplied_over_white(Pixels& pixels) {
  blend_each(pixels,
             [](int colour, int alpha) { return std::min(colour, alpha) + kOpaque - alpha; });
}

}  // namespace tuppence
