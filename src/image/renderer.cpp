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

Result<> Renderer::render(const Planes& out) { return painter_.paint(*decoder_, framing_, out); }

}  // namespace tuppence
