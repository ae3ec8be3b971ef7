// The Huffman codes of a JPEG scan. In the file, each coefficient is a code, which says how many
// zeros come before it and how many bits its value has, and then those bits.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

#include "image/jpeg/blocks.h"

namespace tuppence {

/// The eight bytes at `at`, with the first bit at the top.
inline std::uint64_t bits_at(const char* at) {
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return __builtin_bswap64(word);
}

struct Coefficient {
  std::uint8_t length = 0;  ///< In bits, of the code and the value together.
  std::uint8_t advance =
      0;  ///< From the coefficient before to this one; 64 for the end of a block.
  std::int16_t value = 0;
};

/// What a table gives for the next few bits. They need only reach the first bit of the value, which
/// is its sign: the top `length` bits, less `bias`, are then the value in their low 16 bits.
struct Shortcut {
  static constexpr std::uint8_t kNone = 63;  ///< A length that no reader has the bits for.

  std::uint8_t length = kNone;
  std::uint8_t advance = 0;
  std::uint16_t bias = 0;
};

/// Codes too long for a table nearly all begin with a run of ones. That is taken like a coefficient
/// of its own, a zero, whose advance leads to a table of what follows it.
struct Detour {
  static constexpr int kOnes = 7;
  static constexpr int kAdvance = 2 * kBlockArea;
};

class HuffmanCode {
 public:
  /// `codes` is as in JpegChannel. Says whether they make a prefix code.
  bool assign(std::string_view codes, bool is_dc);

  /// Reads from the top of `bits`, of which it needs 31 at most. Empty if there is no such code.
  [[nodiscard]] std::optional<Coefficient> read(std::uint64_t bits) const;

  /// Fills a table whose size is a power of two.
  void tabulate(std::span<Shortcut> table) const;

  /// Fills the gaps in such a table with detours, where its bits begin with those ones.
  static void add_detours(std::span<Shortcut> table);

  /// Fills the table that detours lead to.
  void tabulate_after_detour(std::span<Shortcut> table) const;

  /// Makes the shortcuts of a table take two coefficients where both fit and no zeros come
  /// before the first. That one's value goes to `leads`, which is 0 elsewhere.
  void pair_up(std::span<Shortcut> table, std::span<std::int8_t> leads) const;

 private:
  static constexpr int kLongest = 16;

  struct Symbol {
    std::uint16_t code = 0;
    std::uint8_t code_length = 0;
    std::uint8_t value_length = 0;
    std::uint8_t advance = 0;
  };

  [[nodiscard]] std::span<const Symbol> symbols() const { return {symbols_.data(), count_}; }
  void write_shortcuts(std::span<Shortcut> table, unsigned lead, int lead_length) const;
  static void write_shortcut(std::span<Shortcut> table, Symbol symbol, unsigned lead,
                             int lead_length);

  std::array<Symbol, 256> symbols_;  ///< In the order of their codes, and so shortest first.
  std::size_t count_ = 0;

  // By length, from 1. Codes of one length are consecutive numbers, and with zeros added to make
  // them the longest, all are below their limit and not below the one before.
  std::array<int, kLongest> limits_{};
  std::array<int, kLongest> symbol_offsets_{};
};

}  // namespace tuppence
