#include "image/painter.h"

#include <algorithm>

namespace tuppence {
namespace {

struct Extent {
  int begin;
  int length;
};

/// Finds what each place of a window shows along one direction, as an index into the extent of all
/// that it shows, which it returns.
Extent select(Extent window, Extent kept, PaddingMode mode, bool reversed,
              std::vector<int>& indices) {
  indices.resize(window.length);
  for (int i = 0; i < window.length; ++i) {
    indices[i] = pixel_shown_at(window.begin + i - kept.begin, kept.length, mode);
  }
  if (reversed) std::ranges::reverse(indices);
  const auto [least, most] = std::ranges::minmax(indices);
  for (int& index : indices) index -= least;
  return {kept.begin + least, most - least + 1};
}

/// What resampling would give, for axes that do not resize.
void copy_part(const Planes& picture, const Axis& across, const Axis& down, const Planes& out) {
  const int left = across.source_begin + across.begin;
  const int top = down.source_begin + down.begin;
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int y = 0; y < down.length; ++y) {
      const std::uint8_t* from = picture.row(channel, top + y) + left;
      std::uint8_t* to = out.row(channel, down.reversed ? down.length - 1 - y : y);
      std::copy_n(from, across.length, to);
      if (across.reversed) std::reverse(to, to + across.length);
    }
  }
}

}  // namespace

Planes planes_in(std::vector<std::uint8_t>& bytes, Size size) {
  bytes.resize(std::max(bytes.size(), size.area() * kChannels));
  return {bytes.data(), size};
}

Result<> Painter::paint(Input input, const Framing& framing, const Planes& out) {
  time_on_effects_ = {};
  const auto stages = framing.stages();
  auto effects = framing.effects();
  for (std::size_t index = 0; index < stages.size(); ++index) {
    const Stage& stage = stages[index];
    const bool is_last = index + 1 == stages.size();
    const Planes made = is_last ? out : planes_in(between_[index % 2], stage.window.size());
    TRY(run_stage(stage, input, made));
    apply_effects(effects.first(stage.effects), made);
    effects = effects.subspan(stage.effects);
    input = DecodedPart{made};
  }
  return {};
}

Result<> Painter::run_stage(const Stage& stage, const Input& input, const Planes& out) {
  if (!stage.is_padded()) return resample(stage, stage.window, input, out);
  if (stage.border.mode == PaddingMode::kConstant) return run_with_fill(stage, input, out);
  return run_with_copied_border(stage, input, out);
}

Result<> Painter::run_with_fill(const Stage& stage, const Input& input, const Planes& out) {
  for (int channel = 0; channel < kChannels; ++channel) {
    std::fill_n(out.row(channel, 0), out.whole.area(), stage.border.fill[channel]);
  }
  const Rect& window = stage.window;
  const Rect visible = window.overlap(stage.kept);
  if (visible.size().area() == 0) return {};
  const int left = stage.mirrored ? window.right() - visible.right() : visible.x - window.x;
  const int top = stage.upside_down ? window.bottom() - visible.bottom() : visible.y - window.y;
  return resample(stage, visible, input, out.from(left, top));
}

Result<> Painter::run_with_copied_border(const Stage& stage, const Input& input,
                                         const Planes& out) {
  const Rect& window = stage.window;
  const Rect& kept = stage.kept;
  const Extent across = select({window.x, window.width}, {kept.x, kept.width}, stage.border.mode,
                               stage.mirrored, selection_.columns);
  const Extent down = select({window.y, window.height}, {kept.y, kept.height}, stage.border.mode,
                             stage.upside_down, selection_.rows);
  for (int& row : selection_.rows) row *= across.length;

  Stage unflipped = stage;
  unflipped.mirrored = unflipped.upside_down = false;
  const Rect shown{across.begin, down.begin, across.length, down.length};
  const Planes unpadded = planes_in(unpadded_, shown.size());
  TRY(resample(unflipped, shown, input, unpadded));
  for (int channel = 0; channel < kChannels; ++channel) {
    gather<std::uint8_t>(unpadded.row(channel, 0), selection_, 0, out.row(channel, 0));
  }
  return {};
}

Result<> Painter::resample(const Stage& stage, const Rect& part, const Input& input,
                           const Planes& out) {
  const Rect& source = stage.source;
  Axis across{source.x,   source.width,   stage.scaled.width, part.x,
              part.width, stage.mirrored, stage.filter};
  Axis down{source.y,    source.height,     stage.scaled.height, part.y,
            part.height, stage.upside_down, stage.filter};
  const auto* decoded = std::get_if<DecodedPart>(&input);
  if (decoded == nullptr) return resampler_.resample(*std::get<Decoder*>(input), across, down, out);

  across.source_begin -= decoded->x;
  down.source_begin -= decoded->y;
  if (stage.is_resized()) {
    resampler_.resample(decoded->planes, across, down, out);
  } else {
    copy_part(decoded->planes, across, down, out);
  }
  return {};
}

void Painter::apply_effects(std::span<const Effect> effects, const Planes& picture) {
  if (effects.empty()) return;
  const Instant start = steady_time();
  for (const Effect& effect : effects) {
    std::visit([&](const auto& kind) { apply_effect(kind, picture, workspace_); }, effect);
  }
  time_on_effects_ += steady_time() - start;
}

}  // namespace tuppence
