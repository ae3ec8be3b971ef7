// Carries out a framing: decodes and resamples each stage, pads it, and applies its effects.
#pragma once

#include <array>
#include <vector>

#include "base/clock.h"
#include "image/framing.h"
#include "image/gather.h"
#include "image/resampler.h"

namespace tuppence {

/// Pixels of a picture, from (x, y) on.
struct DecodedPart {
  Planes planes;
  int x = 0;
  int y = 0;
};

/// Grows `bytes` if need be.
Planes planes_in(std::vector<std::uint8_t>& bytes, Size size);

/// For one thread. It keeps its working memory from picture to picture.
class Painter {
 public:
  /// A part must hold all that the stage reaches.
  using Input = std::variant<Decoder*, DecodedPart>;

  explicit Painter(const Kernels& kernels) : resampler_(kernels) {}

  /// The last stage is made in `out` itself, and its effects are applied there.
  Result<> paint(Input input, const Framing& framing, const Planes& out);

  /// In the last call of `paint`.
  [[nodiscard]] Duration time_on_effects() const { return time_on_effects_; }

 private:
  Result<> run_stage(const Stage& stage, const Input& input, const Planes& out);
  Result<> run_with_fill(const Stage& stage, const Input& input, const Planes& out);
  Result<> run_with_copied_border(const Stage& stage, const Input& input, const Planes& out);
  Result<> resample(const Stage& stage, const Rect& part, const Input& input, const Planes& out);
  void apply_effects(std::span<const Effect> effects, const Planes& picture);

  Resampler resampler_;
  Workspace workspace_;
  Selection selection_;
  std::array<std::vector<std::uint8_t>, 2> between_;
  std::vector<std::uint8_t> unpadded_;
  Duration time_on_effects_{};
};

}  // namespace tuppence
