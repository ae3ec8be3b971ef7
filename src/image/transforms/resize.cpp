#include <algorithm>

#include "image/transforms.h"

namespace tuppence {
namespace {

Size keeping_shape(Size picture, std::optional<int> short_side, std::optional<int> max_size) {
  constexpr std::int64_t kNoOverflow = 1 << 30;
  const auto [old_short, old_long] = std::minmax(picture.width, picture.height);
  int new_short = short_side.value_or(old_short);
  int new_long =
      static_cast<int>(std::min(std::int64_t{new_short} * old_long / old_short, kNoOverflow));
  if (max_size && (new_long > *max_size || !short_side)) {
    new_short = std::max(1, static_cast<int>(std::int64_t{*max_size} * new_short / new_long));
    new_long = *max_size;
  }
  return picture.width <= picture.height ? Size{new_short, new_long} : Size{new_long, new_short};
}

}  // namespace

Result<> Resize::check() const {
  if (max_size && size) return bad_input("max_size goes only with a size of one number");
  if (max_size && short_side && *max_size <= *short_side)
    return bad_input("max_size must be above size");
  const int side = short_side.value_or(max_size.value_or(0));
  return check_output_size(size.value_or(Size{side, side}));
}

Result<> Resize::apply(Edits& edits, Random& /*random*/) const {
  edits.add(Scale{size ? *size : keeping_shape(edits.size(), short_side, max_size), interpolation});
  return {};
}

}  // namespace tuppence
