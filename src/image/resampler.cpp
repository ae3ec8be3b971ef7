#include "image/resampler.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tuppence {

Result<> Resampler::resample(Decoder& picture, const Axis& across, const Axis& down,
                             const Planes& out) {
  Strips strips([this](int top, const Planes& strip) { resize(top, strip); });
  return picture.decode_strips(prepare(across, down, out), strips, kernels_);
}

void Resampler::resample(const Planes& picture, const Axis& across, const Axis& down,
                         const Planes& out) {
  const Rect part = prepare(across, down, out);
  Strips strips([this](int top, const Planes& strip) { resize(top, strip); });
  strips.fill(part.size(), [&](int y, const RgbRow& row) {
    for (int channel = 0; channel < kChannels; ++channel) {
      std::copy_n(picture.row(channel, part.y + y) + part.x, part.width, row[channel]);
    }
  });
}

Rect Resampler::prepare(const Axis& across, Axis down, const Planes& out) {
  out_ = out;
  rows_written_ = 0;
  is_upside_down_ = std::exchange(down.reversed, false);
  across_.compute(across, Taps::Direction::kAcross);
  down_.compute(down, Taps::Direction::kDown);

  // Room for the rows under one row of the output, and for a new strip.
  ring_.pairs = static_cast<int>(std::bit_ceil<unsigned>(down_.pairs + Strips::kRows / 2));
  ring_.width = across_.padded_outputs();
  const std::size_t bytes = sizeof(Pair) * kChannels * ring_.pairs * ring_.width;
  memory_.resize(std::max(memory_.size(), bytes / sizeof(CacheLine)));
  ring_.data = reinterpret_cast<std::int16_t*>(memory_.data());
  return {across_.source_begin, down_.source_begin, across_.source_length, down_.source_length};
}

/// Across first, and rounded to bytes in between, as Pillow does.
void Resampler::resize(int top, const Planes& strip) {
  kernels_.resize_across(strip, across_, ring_.row(top / 2, 0));
  const int rows = top + strip.whole.height;
  for (int& y = rows_written_; y < down_.outputs; ++y) {
    if (down_.first[y] + 2 * down_.pairs > rows && rows < down_.source_length) break;
    kernels_.resize_down(ring_, down_, y, across_.outputs,
                         out_.rows(is_upside_down_ ? down_.outputs - 1 - y : y));
  }
}

}  // namespace tuppence
