// Small operations on strings.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tuppence {

std::string_view trim(std::string_view text);

/// Changes ASCII letters only, whatever the locale.
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);

/// Keeps empty parts. The parts point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

template <class Range>
std::string join(const Range& parts, std::string_view separator) {
  std::string joined;
  std::string_view before;
  for (const auto& part : parts) {
    joined.append(before).append(part);
    before = separator;
  }
  return joined;
}

template <class Range, class Value>
bool contains(const Range& range, const Value& value) {
  return std::find(range.begin(), range.end(), value) != range.end();
}

/// Empty unless all of `text` is one finite number that fits T.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

/// "1 file", "60,000 files". `plural` is for nouns that take more than an "s".
std::string count_of(std::uint64_t count, std::string_view noun, std::string_view plural = {});

/// The candidate that the fewest typing mistakes would turn into `word`.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace tuppence
