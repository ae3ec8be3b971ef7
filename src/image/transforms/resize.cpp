#include <algorithm>

#include "image/transforms.h"

namespace tuppence {

Result<> Resize::check() const {
  if (max_size && size) return bad_input("max_size goes only with a size of one number");
  if (max_size && *max_size <= short_side) return bad_input("max_size must be above size");
  return check_output_size(size.value_or(Size{short_side, short_side}));
}

void Resize::apply(Framing& framing, Random& /*random*/) const {
  if (size) {
    framing.resize(*size);
    return;
  }
  constexpr std::int64_t kNoOverflow = 1 << 30;
  const Size picture = framing.size();
  const auto [old_short, old_long] = std::minmax(picture.width, picture.height);
  int new_short = short_side;
  int new_long =
      static_cast<int>(std::min(std::int64_t{new_short} * old_long / old_short, kNoOverflow));
  if (max_size && new_long > *max_size) {
    new_short = std::max(1, static_cast<int>(std::int64_t{*max_size} * new_short / new_long));
    new_long = *max_size;
  }
  framing.resize(picture.width <= picture.height ? Size{new_short, new_long}
                                                 : Size{new_long, new_short});
}

}  // namespace tuppence
