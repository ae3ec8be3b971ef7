#include "image/framing.h"

namespace tuppence {
namespace {

bool fits_in(const Rect& part, Size size) { return part.overlap(Rect::all_of(size)) == part; }

}  // namespace

void Framing::reset(Size size) {
  stages_.clear();
  begin_stage(size);
}

void Framing::crop(Rect part) {
  // Widening a window would bring back pixels that an earlier crop took away.
  const bool is_cropped = stages_.back().window != Rect::all_of(stages_.back().scaled);
  if (is_cropped && !fits_in(part, size())) begin_stage(size());

  Stage& stage = stages_.back();
  if (stage.mirrored) part.x = stage.window.width - part.right();
  stage.window = part.moved_by(stage.window.x, stage.window.y);
}

void Framing::resize(Size new_size) {
  if (new_size == size()) return;
  const bool is_resized = stages_.back().scaled != stages_.back().source.size();
  if (is_resized || !fits_in(stages_.back().window, stages_.back().scaled)) begin_stage(size());

  Stage& stage = stages_.back();
  stage.source = stage.window.moved_by(stage.source.x, stage.source.y);
  stage.scaled = new_size;
  stage.window = Rect::all_of(new_size);
}

void Framing::mirror() { stages_.back().mirrored = !stages_.back().mirrored; }

void Framing::begin_stage(Size input) {
  stages_.push_back(
      {.source = Rect::all_of(input), .scaled = input, .window = Rect::all_of(input)});
}

}  // namespace tuppence
