// Crops, resizes and flips in one go, touching only the pixels that reach the output.
#pragma once

#include <functional>
#include <vector>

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
  /// Gives a part of the picture.
  using Source = std::function<Result<>(const Rect& part, Strips& strips)>;

  static Source source_of(const Planes& picture);
  Result<> run(const Source& source, Axis across, const Axis& down, const Planes& out);

  /// Gives the part of the picture that is needed.
  Rect prepare(const Axis& across, Axis down, const Planes& out);
  void resize(int top, const Planes& strip);

  Kernels kernels_;
  Taps across_;
  Taps down_;
  std::vector<CacheLine> memory_;
  std::vector<std::uint8_t> between_;
  RowRing ring_;
  Planes out_;
  bool is_upside_down_ = false;
  int rows_written_ = 0;
};

}  // namespace tuppence
