#include "image/jpeg/huffman.h"

#include <algorithm>
#include <bit>

namespace tuppence {
namespace {

constexpr int kDetourCode = (1 << Detour::kOnes) - 1;

/// The lower half of the range stands for the negative values. A branch would be a coin toss.
std::int16_t value_of(int bits, int length) {
  const int range = 1 << length;
  return static_cast<std::int16_t>(bits - ((range - 1) & (bits - range / 2) >> 31));
}

/// As whole words. GCC's std::fill stores each field apart.
void fill(std::span<Shortcut> range, Shortcut shortcut) {
  const auto word = std::bit_cast<std::uint32_t>(shortcut);
  for (Shortcut& each : range) std::memcpy(static_cast<void*>(&each), &word, sizeof word);
}

}  // namespace

bool HuffmanCode::assign(std::string_view codes, bool is_dc) {
  const std::string_view meanings = codes.substr(kLongest);
  if (meanings.size() > symbols_.size()) return false;

  count_ = 0;
  for (int length = 1, code = 0; length <= kLongest; ++length, code *= 2) {
    symbol_offsets_[length - 1] = static_cast<int>(count_) - code;
    const int end = code + static_cast<std::uint8_t>(codes[length - 1]);
    if (end > 1 << length) return false;
    limits_[length - 1] = end << (kLongest - length);
    for (; code < end; ++code, ++count_) {
      const int zeros = meanings[count_] >> 4 & 15;
      const int value_length = meanings[count_] & 15;
      if (is_dc && zeros > 0) return false;
      const bool ends_block = !is_dc && value_length == 0 && zeros < 15;
      symbols_[count_] = {static_cast<std::uint16_t>(code), static_cast<std::uint8_t>(length),
                          static_cast<std::uint8_t>(value_length),
                          static_cast<std::uint8_t>(ends_block ? kBlockArea : zeros + 1)};
    }
  }
  return true;
}

std::optional<Coefficient> HuffmanCode::read(std::uint64_t bits) const {
  const auto code = [&](int length) { return static_cast<int>(bits >> (64 - length)); };
  int length = 1;
  for (const int limit : limits_) length += code(kLongest) >= limit ? 1 : 0;
  if (length > kLongest) return std::nullopt;

  const Symbol& symbol = symbols_[symbol_offsets_[length - 1] + code(length)];
  length += symbol.value_length;
  const int plain = code(length) & ((1 << symbol.value_length) - 1);
  return Coefficient{static_cast<std::uint8_t>(length), symbol.advance,
                     value_of(plain, symbol.value_length)};
}

void HuffmanCode::tabulate(std::span<Shortcut> table) const {
  fill(table, {});
  write_shortcuts(table, 0, 0);
}

void HuffmanCode::add_detours(std::span<Shortcut> table) {
  for (Shortcut& shortcut : table.last(table.size() >> Detour::kOnes)) {
    if (shortcut.length == Shortcut::kNone)
      shortcut = {Detour::kOnes, Detour::kAdvance, kDetourCode};
  }
}

void HuffmanCode::tabulate_after_detour(std::span<Shortcut> table) const {
  fill(table, {});
  for (Symbol symbol : symbols()) {
    const int rest = symbol.code_length - Detour::kOnes;
    if (rest <= 0 || symbol.code >> rest != kDetourCode) continue;
    symbol.code -= kDetourCode << rest;
    symbol.code_length = rest;
    write_shortcut(table, symbol, 0, 0);
  }
}

void HuffmanCode::pair_up(std::span<Shortcut> table, std::span<std::int8_t> leads) const {
  constexpr int kLongestLead = 7;
  constexpr int kShortestFollower = 2;
  const int width = std::countr_zero(table.size());
  std::ranges::fill(leads, 0);
  for (const Symbol& symbol : symbols()) {
    const int length = symbol.code_length + symbol.value_length;
    if (symbol.advance != 1 || symbol.value_length > kLongestLead ||
        length + kShortestFollower > width) {
      continue;
    }
    const std::size_t size = table.size() >> length;
    for (int plain = 0; plain < 1 << symbol.value_length; ++plain) {
      const unsigned lead = symbol.code << symbol.value_length | plain;
      write_shortcuts(table.subspan(lead * size, size), lead, length);
      std::fill_n(&leads[lead * size], size, value_of(plain, symbol.value_length));
    }
  }
}

void HuffmanCode::write_shortcuts(std::span<Shortcut> table, unsigned lead, int lead_length) const {
  for (const Symbol& symbol : symbols()) {
    if (table.size() >> symbol.code_length == 0) break;
    write_shortcut(table, symbol, lead, lead_length);
  }
}

/// Writes it as it is after the bits of `lead`, if its code and its sign fit.
void HuffmanCode::write_shortcut(std::span<Shortcut> table, Symbol symbol, unsigned lead,
                                 int lead_length) {
  const auto [code, code_length, value_length, advance] = symbol;
  const std::size_t size = table.size() >> code_length;
  if (size < 2 && value_length > 0) return;

  const bool adds_lead = lead_length > 0 && advance != kBlockArea;
  const Shortcut positive{
      .length = static_cast<std::uint8_t>(lead_length + code_length + value_length),
      .advance = static_cast<std::uint8_t>(advance + (adds_lead ? 1 : 0)),
      .bias = static_cast<std::uint16_t>((lead << code_length | code) << value_length)};
  Shortcut negative = positive;
  negative.bias += (1 << value_length) - 1;
  const auto range = table.subspan(code * size, size);
  fill(range.first(size / 2), negative);
  fill(range.subspan(size / 2), positive);
}

}  // namespace tuppence
