#include "image/renderer.h"

#include <algorithm>

namespace tuppence {

Result<Size> Renderer::prepare(const EncodedImage& encoded, Random random) {
  decoder_ = TRY(open_image(encoded, kernels_));
  if (recipe_.exif_rotation) decoder_ = upright(std::move(decoder_));
  framing_.reset(decoder_->size());
  for (const Transform& transform : recipe_.transforms) {
    std::visit([&](const auto& step) { step.apply(framing_, random); }, transform);
  }
  for (const Stage& stage : framing_.stages()) TRY(check_pixel_limit(stage.window.size()));
  return framing_.size();
}

Result<> Renderer::render(std::byte* out) {
  const std::size_t last = framing_.stages().size() - 1;
  for (std::size_t index = 0; index < last; ++index) {
    const Planes between = scratch_planes(index, framing_.stages()[index].window.size());
    TRY(run_stage(index, between));
    between_ = between;
  }

  const Size size = framing_.size();
  if (!recipe_.normalize) return run_stage(last, {reinterpret_cast<std::uint8_t*>(out), size});
  const Planes bytes = scratch_planes(last, size);
  TRY(run_stage(last, bytes));
  recipe_.normalize->apply({bytes.data, size.area() * kChannels}, reinterpret_cast<float*>(out));
  return {};
}

Result<> Renderer::run_stage(std::size_t index, const Planes& out) {
  const auto& [source, scaled, window, mirrored] = framing_.stages()[index];
  const Rect visible = window.overlap(Rect::all_of(scaled));
  if (visible != window) std::fill_n(out.data, out.whole.area() * kChannels, 0);
  if (visible.size().area() == 0) return {};

  const Axis across{source.x, source.width, scaled.width, visible.x, visible.width, mirrored};
  const Axis down{source.y, source.height, scaled.height, visible.y, visible.height};
  const int left = mirrored ? window.right() - visible.right() : visible.x - window.x;
  const Planes target = out.from(left, visible.y - window.y);
  if (index == 0) return resampler_.resample(*decoder_, across, down, target);
  resampler_.resample(between_, across, down, target);
  return {};
}

Planes Renderer::scratch_planes(std::size_t index, Size size) {
  std::vector<std::uint8_t>& bytes = planes_[index % 2];
  bytes.resize(std::max(bytes.size(), size.area() * kChannels));
  return {bytes.data(), size};
}

}  // namespace tuppence
