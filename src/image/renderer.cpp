#include "image/renderer.h"

#include <algorithm>

namespace tuppence {
namespace {

void interleave(const Planes& planes, Pixels& pixels) {
  pixels.reset(planes.whole);
  for (int channel = 0; channel < kChannels; ++channel) {
    for (std::size_t i = 0; i < planes.whole.area(); ++i) {
      pixels.row(0)[i * kPixelBytes + channel] = planes.row(channel, 0)[i];
    }
  }
}

}  // namespace

Result<Size> Renderer::prepare(const EncodedImage& encoded, Random random) {
  decoder_ = TRY(open_image(encoded, kernels_));
  if (recipe_.exif_rotation) decoder_ = upright(std::move(decoder_));
  framing_.reset(decoder_->size());
  for (const GeometricTransform& transform : recipe_.geometry) {
    std::visit([&](const auto& step) { step.apply(framing_, random); }, transform);
  }
  for (const Stage& stage : framing_.stages()) TRY(check_pixel_limit(stage.window.size()));
  return framing_.size();
}

Result<> Renderer::render(std::byte* out) {
  const std::size_t last = framing_.stages().size() - 1;
  for (std::size_t index = 0; index < last; ++index) {
    const Planes between = scratch_planes(framing_.stages()[index].window.size());
    TRY(run_stage(index, between));
    interleave(between, input_);
  }

  const Size size = framing_.size();
  if (!recipe_.normalize) return run_stage(last, {reinterpret_cast<std::uint8_t*>(out), size});
  const Planes bytes = scratch_planes(size);
  TRY(run_stage(last, bytes));
  recipe_.normalize->apply({bytes.data, size.area() * kChannels}, reinterpret_cast<float*>(out));
  return {};
}

Result<> Renderer::run_stage(std::size_t index, const Planes& out) {
  const auto& [source, scaled, window, mirrored] = framing_.stages()[index];
  const Rect visible = window.overlap(Rect::all_of(scaled));
  if (visible != window) std::fill_n(out.data, out.whole.area() * kChannels, 0);
  if (visible.size().area() == 0) return {};

  across_.compute({source.width, scaled.width, visible.x, visible.width, mirrored});
  down_.compute({source.height, scaled.height, visible.y, visible.height});
  const Rect needed{source.x + across_.source_begin, source.y + down_.source_begin,
                    across_.source_length, down_.source_length};
  const PixelView input =
      index == 0 ? TRY(decoder_->decode(needed, input_)) : input_.view().crop(needed);

  // Across first, and rounded to bytes in between, as Pillow does.
  resized_across_.reset({visible.width, needed.height});
  kernels_.resize_across(input, across_, resized_across_);
  const int left = mirrored ? window.right() - visible.right() : visible.x - window.x;
  const Planes target = out.from(left, visible.y - window.y);
  for (int y = 0; y < visible.height; ++y)
    kernels_.resize_down(resized_across_.view(), down_, y, target);
  return {};
}

Planes Renderer::scratch_planes(Size size) {
  planes_.resize(std::max(planes_.size(), size.area() * kChannels));
  return {planes_.data(), size};
}

}  // namespace tuppence
