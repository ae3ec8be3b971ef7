// The geometry of a chain of crops, resizes and flips, worked out before any pixel is touched.
// Chains fold into as few resizes as give the same picture, and only the pixels that reach the
// output are decoded or computed.
#pragma once

#include <vector>

#include "image/pixels.h"

namespace tuppence {

/// Take `source` from the input, resize it to `scaled`, keep `window` of that, and maybe mirror.
struct Stage {
  Rect source;
  Size scaled;
  Rect window;  ///< Black where it reaches outside `scaled`.
  bool mirrored = false;

  bool operator==(const Stage&) const = default;
};

class Framing {
 public:
  /// Starts again, with a whole picture of this size.
  void reset(Size size);

  /// `part` may reach outside the picture, which pads it with black.
  void crop(Rect part);
  void resize(Size size);
  void mirror();

  [[nodiscard]] Size size() const { return stages_.back().window.size(); }

  /// Each takes the output of the one before. There is just one unless the chain resizes twice,
  /// or goes on after padding.
  [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }

 private:
  void begin_stage(Size input);

  std::vector<Stage> stages_;
};

}  // namespace tuppence
