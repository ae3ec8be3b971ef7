#include "image/annotations/mask_follower.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <ranges>

#include "base/overloaded.h"

namespace tuppence {
namespace {

/// Values are only copied, and may lie at any address.
template <std::size_t kCount>
using Opaque = std::array<char, kCount>;

template <class Value>
Value* room_in(std::string& buffer, Size size) {
  buffer.resize(size.area() * sizeof(Value));
  return reinterpret_cast<Value*>(buffer.data());
}

template <class Source>
void trace_back(std::vector<int>& places, const Source& source_of) {
  for (int& place : places) {
    if (place != kOutside) place = source_of(place);
  }
}

void undo_crop(std::vector<int>& places, int begin, int length, PaddingMode mode) {
  trace_back(places, [=](int place) { return pixel_shown_at(begin + place, length, mode); });
}

/// PyTorch's "nearest", which looks under a pixel's corner where Pillow's looks under its centre.
void undo_scale(std::vector<int>& places, int before, int after) {
  const float scale = static_cast<float>(before) / static_cast<float>(after);
  trace_back(places, [=](int place) {
    return std::min(static_cast<int>(static_cast<float>(place) * scale), before - 1);
  });
}

void undo_flip(std::vector<int>& places, int length) {
  trace_back(places, [=](int place) { return length - 1 - place; });
}

void undo(const Edits::Entry& edit, Selection& selection) {
  const Size before = edit.before;
  std::visit(Overloaded{
                 [&](const Crop& crop) {
                   undo_crop(selection.columns, crop.part.x, before.width, crop.border.mode);
                   undo_crop(selection.rows, crop.part.y, before.height, crop.border.mode);
                 },
                 [&](const Scale& scale) {
                   undo_scale(selection.columns, before.width, scale.size.width);
                   undo_scale(selection.rows, before.height, scale.size.height);
                 },
                 [&](Flip flip) {
                   if (flip == Flip::kHorizontal) undo_flip(selection.columns, before.width);
                   if (flip == Flip::kVertical) undo_flip(selection.rows, before.height);
                 },
                 [](const Effect& /*effect*/) {},
             },
             edit.change);
}

}  // namespace

void MaskFollower::follow(const Mask& mask, Orientation orientation, const Edits& edits,
                          std::string_view fill, char* out) {
  switch (mask.value_bytes) {
    case 1: follow_as<Opaque<1>>(mask, orientation, edits, fill, out); break;
    case 2: follow_as<Opaque<2>>(mask, orientation, edits, fill, out); break;
    case 4: follow_as<Opaque<4>>(mask, orientation, edits, fill, out); break;
    default: follow_as<Opaque<8>>(mask, orientation, edits, fill, out); break;
  }
}

template <class Value>
void MaskFollower::follow_as(const Mask& mask, Orientation orientation, const Edits& edits,
                             std::string_view fill, char* out) {
  const auto [width, height] = mask.size;
  Walk across{mask.is_column_major ? mask.layers * height : 1, orientation.right_to_left};
  Walk down{mask.is_column_major ? mask.layers : width, orientation.bottom_to_top};
  if (orientation.transposed) std::swap(across, down);

  const std::size_t layer_stride = mask.is_column_major ? 1 : mask.size.area();
  for (int layer = 0; layer < mask.layers; ++layer) {
    follow_layer(reinterpret_cast<const Value*>(mask.values.data()) + layer * layer_stride, across,
                 down, edits, *reinterpret_cast<const Value*>(fill.data()),
                 reinterpret_cast<Value*>(out) + layer * edits.size().area());
  }
}

template <class Value>
void MaskFollower::follow_layer(const Value* layer, Walk across, Walk down, const Edits& edits,
                                Value fill, Value* out) {
  // All that lies between two warps is one pass.
  const std::span<const Edits::Entry> all = edits.all();
  auto first = all.begin();
  for (auto edit = first; edit != all.end(); ++edit) {
    const auto* warp = std::get_if<Warp>(std::get_if<Effect>(&edit->change));
    if (warp == nullptr) continue;
    const Size size = edit->before;
    auto* before = room_in<Value>(before_warp_, size);
    select({first, edit}, size, across, down);
    gather(layer, selection_, fill, before);

    auto* after = room_in<Value>(after_warp_, size);
    layer = after;
    sources_.resize(size.width);
    for (int y = 0; y < size.height; ++y) {
      warp->find_nearest(size, y, sources_.data(), best_instruction_set());
      for (const int source : sources_) *after++ = source == kOutside ? fill : before[source];
    }
    first = edit + 1;
    across = {1};
    down = {size.width};
  }
  select({first, all.end()}, edits.size(), across, down);
  gather(layer, selection_, fill, out);
}

void MaskFollower::select(std::span<const Edits::Entry> edits, Size size, Walk across, Walk down) {
  const auto number = [](std::vector<int>& places, int count) {
    places.resize(count);
    std::iota(places.begin(), places.end(), 0);
  };
  number(selection_.columns, size.width);
  number(selection_.rows, size.height);
  for (const Edits::Entry& edit : edits | std::views::reverse) undo(edit, selection_);

  const auto to_offsets = [](std::vector<int>& places, int length, Walk walk) {
    if (walk.is_backwards) undo_flip(places, length);
    trace_back(places, [=](int place) { return place * walk.stride; });
  };
  const Size source = edits.empty() ? size : edits.front().before;
  to_offsets(selection_.columns, source.width, across);
  to_offsets(selection_.rows, source.height, down);
}

}  // namespace tuppence
