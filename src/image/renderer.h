// Takes one encoded picture through a recipe: frame, decode, resize.
#pragma once

#include <memory>
#include <utility>

#include "image/painter.h"
#include "image/transforms.h"

namespace tuppence {

/// For one thread. It keeps its working memory from picture to picture.
class Renderer {
 public:
  explicit Renderer(Recipe recipe, const Kernels& kernels = usable_kernels().front())
      : recipe_(std::move(recipe)), kernels_(kernels), painter_(kernels) {}

  /// Reads the header, makes every random choice, and gives the size of the output. The bytes
  /// must last until `render` has returned.
  Result<Size> prepare(const EncodedImage& encoded, Random random);

  /// Writes the prepared picture. `out` must have the size that `prepare` gave.
  Result<> render(const Planes& out);

 private:
  Recipe recipe_;
  Kernels kernels_;
  std::unique_ptr<Decoder> decoder_;
  Edits edits_;
  Framing framing_;
  Painter painter_;
};

}  // namespace tuppence
