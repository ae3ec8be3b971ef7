// The words that stand for an enum's values in files, in JSON and on the screen.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace tuppence {

template <class Enum, std::size_t kCount>
struct Names {
  std::array<std::string_view, kCount> words;  ///< In the order of the values, from zero.

  [[nodiscard]] constexpr std::string_view of(Enum value) const {
    return words.at(static_cast<std::size_t>(value));
  }

  [[nodiscard]] constexpr std::optional<Enum> find(std::string_view word) const {
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) return std::nullopt;
    return static_cast<Enum>(found - words.begin());
  }
};

template <class Enum, class... Words>
constexpr Names<Enum, sizeof...(Words)> names_of(Words... words) {
  return {{words...}};
}

}  // namespace tuppence
