#include "loader/finish/finish.h"

#include <algorithm>
#include <utility>

namespace tuppence {

Result<> Normalize::check() const {
  if (std::ranges::count(std, 0.0F) > 0) return bad_input("std must not be 0");
  return {};
}

std::size_t Layout::bytes_of(Size picture) const {
  constexpr std::array<std::size_t, 4> kValueBytes{1, 4, 2, 2};
  return picture.area() * kChannels * kValueBytes.at(static_cast<std::size_t>(type));
}

Finish Finish::split_at_normalize() {
  const auto first = std::ranges::find_if(
      steps, [](const FinishStep& step) { return std::holds_alternative<Normalize>(step); });
  Finish rest{{first, steps.end()}, std::exchange(layout, {})};
  steps.erase(first, steps.end());
  return rest;
}

}  // namespace tuppence
