// Folds a picture's edits into as few passes as give the same bytes, before any pixel is touched.
// So only the pixels that reach the output are decoded or computed.
#pragma once

#include <span>
#include <vector>

#include "image/edits.h"

namespace tuppence {

/// Take `source` from the input, resize it to `scaled`, keep `window` of that, and maybe flip.
struct Stage {
  Rect source;
  Size scaled;
  Filter filter = Filter::kBilinear;
  Rect kept;    ///< The part of `scaled` that was left when it was padded.
  Rect window;  ///< Shows `border` where it reaches outside `kept`.
  Border border;
  bool mirrored = false;
  bool upside_down = false;
  std::size_t effects = 0;  ///< How many of the framing's effects come after it.

  [[nodiscard]] bool is_resized() const { return scaled != source.size(); }
  [[nodiscard]] bool is_padded() const { return window.overlap(kept) != window; }

  /// A part of the input that holds all that the stage reads.
  [[nodiscard]] Rect reach() const;
};

class Framing {
 public:
  void fold(const Edits& edits);

  /// Each takes the output of the one before. There is just one unless the edits resize twice, or
  /// go on after padding or an effect.
  [[nodiscard]] std::span<const Stage> stages() const { return stages_; }

  /// Those of all stages, in order.
  [[nodiscard]] std::span<const Effect> effects() const { return effects_; }

 private:
  void add(const Crop& crop);
  void add(const Scale& scale);
  void add(Flip flip);
  void add(const Effect& effect);
  void begin_stage(Size input);
  [[nodiscard]] Size size() const { return stages_.back().window.size(); }
  [[nodiscard]] std::span<const Effect> last_effects() const;

  std::vector<Stage> stages_;
  std::vector<Effect> effects_;
};

}  // namespace tuppence
