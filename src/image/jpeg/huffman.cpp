#include "image/jpeg/huffman.h"

#include <algorithm>

#include "image/jpeg/blocks.h"

namespace tuppence {
namespace {

/// A symbol is the number of zeros that are skipped, and the number of bits of the value.
HuffmanEntry entry_for(std::uint8_t symbol, int code_length, bool is_dc) {
  const int zeros = symbol >> 4;
  const int value_bits = symbol & 15;
  if (code_length + value_bits > BitReader::kLongestEntry || (is_dc && zeros > 0)) return {};
  const bool ends_block = value_bits == 0 && zeros < 15;
  return {static_cast<std::uint8_t>(code_length + value_bits),
          static_cast<std::uint8_t>(ends_block ? kBlockArea : zeros + 1),
          static_cast<std::uint16_t>((1 << value_bits) - 1)};
}

}  // namespace

bool HuffmanTable::build(std::string_view codes, bool is_dc) {
  const std::string_view symbols = codes.substr(kLongestCode);
  if (symbols.size() > entries_.size()) return false;

  auto* next_short = short_codes_.begin();
  int code = 0;
  int index = 0;
  for (int length = 1; length <= kLongestCode; ++length, code *= 2) {
    const int count = static_cast<std::uint8_t>(codes[length - 1]);
    entry_offsets_[length] = index - code;
    code += count;
    ends_[length] = code;
    if (code > 1 << length) return false;
    for (const int end = index + count; index < end; ++index) {
      entries_[index] = entry_for(symbols[index], length, is_dc);
      if (length <= kShortBits)
        next_short = std::fill_n(next_short, 1 << (kShortBits - length), entries_[index]);
    }
  }
  std::fill(next_short, short_codes_.end(), HuffmanEntry{});
  return true;
}

HuffmanEntry HuffmanTable::look_up_long(std::uint64_t bits) const {
  for (int length = kShortBits; length <= kLongestCode; ++length) {
    const int code = static_cast<int>(bits >> (64 - length));
    if (code < ends_[length]) {
      return length == kShortBits ? HuffmanEntry{} : entries_[entry_offsets_[length] + code];
    }
  }
  return {};
}

}  // namespace tuppence
