#include "image/renderer.h"

namespace tuppence {

Result<Size> Renderer::prepare(const EncodedImage& encoded, Random random) {
  decoder_ = TRY(open_image(encoded, kernels_));
  if (recipe_.exif_rotation) decoder_ = upright(std::move(decoder_));
  edits_.reset(decoder_->size());
  for (const Transform& transform : recipe_.transforms) TRY(transform.apply(edits_, random));
  framing_.fold(edits_);
  for (const Stage& stage : framing_.stages()) TRY(check_pixel_limit(stage.window.size()));
  return edits_.size();
}

Result<> Renderer::render(std::byte* out) {
  const Size size = edits_.size();
  if (!recipe_.normalize)
    return painter_.paint(*decoder_, framing_, {reinterpret_cast<std::uint8_t*>(out), size});
  bytes_.resize(size.area() * kChannels);
  TRY(painter_.paint(*decoder_, framing_, {bytes_.data(), size}));
  recipe_.normalize->apply(bytes_, reinterpret_cast<float*>(out));
  return {};
}

}  // namespace tuppence
