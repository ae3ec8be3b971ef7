// Crops, resizes and flips in one go, touching only the pixels that reach the output.
#pragma once

#include "image/decoder.h"
#include "image/taps.h"

namespace tuppence {

/// For one thread. It keeps its working memory from picture to picture.
class Resampler {
 public:
  explicit Resampler(const Kernels& kernels) : kernels_(kernels) {}

  /// Each writes `across.length` by `down.length` pixels.
  Result<> resample(Decoder& picture, const Axis& across, const Axis& down, const Planes& out);
  void resample(const Planes& picture, const Axis& across, const Axis& down, const Planes& out);

 private:
  Rect prepare(const Axis& across, const Axis& down);
  void resize(const PixelView& input, const Planes& out);

  Kernels kernels_;
  Taps across_;
  Taps down_;
  Pixels input_;
  Pixels resized_across_;
};

}  // namespace tuppence
