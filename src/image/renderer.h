// Takes one encoded picture through a recipe: frame, decode, resize, normalize.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "image/resampler.h"
#include "image/transforms.h"

namespace tuppence {

/// For one thread. It keeps its working memory from picture to picture.
class Renderer {
 public:
  explicit Renderer(Recipe recipe, const Kernels& kernels = usable_kernels().front())
      : recipe_(std::move(recipe)), kernels_(kernels), resampler_(kernels) {}

  /// Reads the header, makes every random choice, and gives the size of the output. The bytes
  /// must last until `render` has returned.
  Result<Size> prepare(const EncodedImage& encoded, Random random);

  /// Writes the prepared picture in the shape (3, height, width), as bytes, or as floats if the
  /// recipe normalizes.
  Result<> render(std::byte* out);

 private:
  Result<> run_stage(std::size_t index, const Planes& out);
  Planes scratch_planes(std::size_t index, Size size);

  Recipe recipe_;
  Kernels kernels_;
  std::unique_ptr<Decoder> decoder_;
  Framing framing_;
  Resampler resampler_;
  Planes between_;
  std::array<std::vector<std::uint8_t>, 2> planes_;
};

}  // namespace tuppence
