#include <algorithm>

#include "image/resize_kernels.h"

namespace tuppence {
namespace {

template <class Sample>
std::uint8_t blend(const Taps& taps, int output, const Sample& sample) {
  int sum = 1 << (kWeightBits - 1);
  for (int k = 0; k < taps.count; ++k) {
    const int at = std::min(taps.first[output] + k, taps.source_length - 1);
    sum += taps.weights_of(output)[k] * sample(at);
  }
  return sum >> kWeightBits;
}

void across(const std::uint8_t* row, const Taps& taps, std::uint8_t* out) {
  for (int x = 0; x < taps.outputs(); ++x) {
    for (int channel = 0; channel < kChannels; ++channel) {
      out[x * kPixelBytes + channel] =
          blend(taps, x, [&](int at) { return row[at * kPixelBytes + channel]; });
    }
  }
}

void down(const PixelView& rows, const Taps& taps, int y, const Planes& out) {
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int x = 0; x < rows.size.width; ++x) {
      out.row(channel, y)[x] =
          blend(taps, y, [&](int at) { return rows.row(at)[x * kPixelBytes + channel]; });
    }
  }
}

}  // namespace

constinit const ResizeKernels kReferenceKernels{"reference", across, down};

}  // namespace tuppence
