#include "image/resampler.h"

namespace tuppence {

Result<> Resampler::resample(Decoder& picture, const Axis& across, const Axis& down,
                             const Planes& out) {
  resize(TRY(picture.decode(prepare(across, down), input_)), out);
  return {};
}

void Resampler::resample(const Planes& picture, const Axis& across, const Axis& down,
                         const Planes& out) {
  const Rect needed = prepare(across, down);
  input_.reset(needed.size());
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int y = 0; y < needed.height; ++y) {
      const std::uint8_t* row = picture.row(channel, needed.y + y) + needed.x;
      for (int x = 0; x < needed.width; ++x) input_.row(y)[x * kPixelBytes + channel] = row[x];
    }
  }
  resize(input_.view(), out);
}

Rect Resampler::prepare(const Axis& across, const Axis& down) {
  across_.compute(across);
  down_.compute(down);
  return {across_.source_begin, down_.source_begin, across_.source_length, down_.source_length};
}

void Resampler::resize(const PixelView& input, const Planes& out) {
  // Across first, and rounded to bytes in between, as Pillow does.
  resized_across_.reset({across_.outputs(), input.size.height});
  kernels_.resize_across(input, across_, resized_across_);
  for (int y = 0; y < down_.outputs(); ++y)
    kernels_.resize_down(resized_across_.view(), down_, y, out);
}

}  // namespace tuppence
