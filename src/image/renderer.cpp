#include "image/renderer.h"

#include <algorithm>
#include <utility>

namespace tuppence {
namespace {

Rect around(const Rect& a, const Rect& b) {
  const int left = std::min(a.x, b.x);
  const int top = std::min(a.y, b.y);
  return {left, top, std::max(a.right(), b.right()) - left, std::max(a.bottom(), b.bottom()) - top};
}

}  // namespace

Renderer::Renderer(Recipe recipe, const Kernels& kernels)
    : recipe_(std::move(recipe)),
      kernels_(kernels),
      framings_(recipe_.views.size()),
      painter_(kernels) {
  geometry_.views.resize(recipe_.views.size());
}

Result<> Renderer::prepare(const EncodedImage& encoded, Random random) {
  encoded_ = encoded;
  TRY(open());
  const std::uint64_t key = Random(random).next();
  for (std::size_t view = 0; view < framings_.size(); ++view) {
    TRY(plan(view, view == 0 ? random : Random{key, view}));
  }
  shared_.reset();
  if (const auto part = part_to_share()) shared_ = TRY(decode(*part));
  return {};
}

Result<> Renderer::render(std::size_t view, const Planes& out) {
  if (shared_) return painter_.paint(*shared_, framings_[view], out);
  if (!decoder_) TRY(open());
  const auto decoder = std::move(decoder_);
  return painter_.paint(decoder.get(), framings_[view], out);
}

Result<> Renderer::open() {
  decoder_ = TRY(open_image(encoded_, kernels_));
  geometry_.stored_size = decoder_->size();
  if (!recipe_.exif_rotation) return {};
  geometry_.orientation = decoder_->orientation();
  decoder_ = upright(std::move(decoder_));
  return {};
}

Result<> Renderer::plan(std::size_t view, Random random) {
  Edits& edits = geometry_.views[view];
  edits.reset(decoder_->size());
  for (const Transform& transform : recipe_.views[view]) TRY(transform.apply(edits, random));
  framings_[view].fold(edits);
  for (const Stage& stage : framings_[view].stages()) TRY(check_pixel_limit(stage.window.size()));
  return {};
}

std::optional<Rect> Renderer::part_to_share() const {
  if (framings_.size() == 1) return std::nullopt;
  std::optional<Rect> all;
  std::size_t one_by_one = 0;
  for (const Framing& framing : framings_) {
    const Rect reach = framing.stages().front().reach();
    if (reach.size().area() == 0) continue;
    all = around(all.value_or(reach), reach);
    one_by_one += reach.size().area();
  }
  // Without entry points, a crop costs most of what the whole picture does.
  const bool can_skip = !encoded_.entry_points.empty();
  return can_skip && all && one_by_one <= all->size().area() ? std::nullopt : all;
}

Result<DecodedPart> Renderer::decode(const Rect& part) {
  const Planes planes = planes_in(shared_bytes_, part.size());
  Strips strips([&](int top, const Planes& strip) {
    for (int channel = 0; channel < kChannels; ++channel) {
      for (int y = 0; y < strip.whole.height; ++y) {
        std::copy_n(strip.row(channel, y), part.width, planes.row(channel, top + y));
      }
    }
  });
  TRY(std::exchange(decoder_, nullptr)->decode_strips(part, strips, kernels_));
  return DecodedPart{planes, part.x, part.y};
}

}  // namespace tuppence
