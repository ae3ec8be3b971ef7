#include "image/framing.h"

#include <algorithm>

namespace tuppence {
namespace {

bool is_pointwise(const Effect& effect) {
  const auto* adjust = std::get_if<Adjust>(&effect);
  return adjust != nullptr && adjust->is_pointwise();
}

bool is_warp(const Effect& effect) { return std::holds_alternative<Warp>(effect); }

}  // namespace

Rect Stage::reach() const {
  if (is_resized()) return source;
  const Rect shown = border.mode == PaddingMode::kConstant ? window.overlap(kept) : kept;
  return shown.moved_by(source.x, source.y);
}

void Framing::fold(const Edits& edits) {
  stages_.clear();
  effects_.clear();
  begin_stage(edits.original_size());
  for (const Edits::Entry& edit : edits.all()) {
    std::visit([this](const auto& change) { add(change); }, edit.change);
  }
}

void Framing::add(const Crop& crop) {
  Rect part = crop.part;
  const bool pads = part.overlap(Rect::all_of(size())) != part;
  if (pads) {
    const Stage& last = stages_.back();
    const bool is_same_fill =
        crop.border == last.border && crop.border.mode == PaddingMode::kConstant;
    if (last.effects > 0 || (last.is_padded() && !is_same_fill)) begin_stage(size());
  } else if (!std::ranges::all_of(last_effects(), is_pointwise)) {
    begin_stage(size());
  }

  Stage& stage = stages_.back();
  if (pads) {
    // Or the wider window would bring back pixels that an earlier crop took away.
    stage.kept = stage.kept.overlap(stage.window);
    stage.border = crop.border;
  }
  if (stage.mirrored) part.x = stage.window.width - part.right();
  if (stage.upside_down) part.y = stage.window.height - part.bottom();
  stage.window = part.moved_by(stage.window.x, stage.window.y);
}

void Framing::add(const Scale& scale) {
  if (scale.size == size()) return;
  const Stage& last = stages_.back();
  // Where two pixels are equally near, the later is taken, and a flip changes which that is.
  const bool is_lopsided = scale.filter == Filter::kNearest && (last.mirrored || last.upside_down);
  if (last.is_resized() || last.is_padded() || last.effects > 0 || is_lopsided) begin_stage(size());

  Stage& stage = stages_.back();
  stage.source = stage.window.moved_by(stage.source.x, stage.source.y);
  stage.scaled = scale.size;
  stage.filter = scale.filter;
  stage.kept = stage.window = Rect::all_of(scale.size);
}

void Framing::add(Flip flip) {
  if (std::ranges::any_of(last_effects(), is_warp)) begin_stage(size());
  Stage& stage = stages_.back();
  bool& is_flipped = flip == Flip::kHorizontal ? stage.mirrored : stage.upside_down;
  is_flipped = !is_flipped;
}

void Framing::add(const Effect& effect) {
  effects_.push_back(effect);
  ++stages_.back().effects;
}

void Framing::begin_stage(Size input) {
  const Rect all = Rect::all_of(input);
  stages_.push_back({.source = all, .scaled = input, .kept = all, .window = all});
}

std::span<const Effect> Framing::last_effects() const {
  return effects().last(stages_.back().effects);
}

}  // namespace tuppence
