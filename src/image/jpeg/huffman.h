// Reads the Huffman codes of a JPEG scan.
//
// In the file, each coefficient is a code and then some plain bits of value. One look-up gives the
// length of both, so the next look-up need not wait for the value to be worked out. That chain of
// look-ups is what limits the speed of the whole loader.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace tuppence {

struct HuffmanEntry {
  std::uint8_t length = 0;   ///< Of the code and the value together. 0 if there is no such code.
  std::uint8_t advance = 0;  ///< From the last coefficient to this one; 64 at the end of a block.
  std::uint16_t mask = 0;    ///< A one for each bit of the value.
};

/// Reads bytes from which the stuffing and the markers have been taken out. It may look up to 16
/// bytes ahead of what it has consumed, and never checks for the end: its user does.
class BitReader {
 public:
  /// After a refill, this many entries can be taken.
  static constexpr int kEntriesPerRefill = 2;
  static constexpr int kLongestEntry = 56 / kEntriesPerRefill;

  BitReader(const char* start, std::size_t bit) : next_(start + bit / 8) {
    refill();
    drop(bit % 8);
  }

  [[nodiscard]] std::size_t position(const char* start) const {
    return (next_ - start) * 8 - count_;
  }

  /// The next bits, from the top.
  [[nodiscard]] std::uint64_t peek() const { return bits_; }

  /// Tops up to at least 56 bits, with no branch. Bits that it had already are laid over
  /// themselves.
  void refill() {
    std::uint64_t word = 0;
    std::memcpy(&word, next_, sizeof word);
    bits_ |= __builtin_bswap64(word) >> count_;
    next_ += (63 - count_) / 8;
    count_ |= 56;
  }

  /// Consumes the entry's code and value, and gives the value.
  int take(HuffmanEntry entry) {
    const int plain = static_cast<int>(std::rotl(bits_, entry.length) & entry.mask);
    drop(entry.length);
    // The lower half of the range stands for the negative values.
    return plain - (entry.mask & (2 * plain - entry.mask) >> 31);
  }

  void skip_to_whole_byte() { drop(count_ % 8); }

 private:
  void drop(unsigned bits) {
    bits_ <<= bits;
    count_ -= bits;
  }

  const char* next_;
  std::uint64_t bits_ = 0;
  unsigned count_ = 0;
};

class HuffmanTable {
 public:
  /// `codes` is as in JpegChannel. Says whether they make a prefix code.
  bool build(std::string_view codes, bool is_dc);

  [[nodiscard]] HuffmanEntry look_up(std::uint64_t bits) const {
    const HuffmanEntry entry = short_codes_[bits >> (64 - kShortBits)];
    if (entry.length != 0) [[likely]]
      return entry;
    return look_up_long(bits);
  }

 private:
  static constexpr int kShortBits = 10;
  static constexpr int kLongestCode = 16;

  [[nodiscard]] HuffmanEntry look_up_long(std::uint64_t bits) const;

  std::array<HuffmanEntry, 1 << kShortBits> short_codes_;

  // Codes of one length are consecutive numbers: those below `ends_[length]`.
  std::array<int, kLongestCode + 1> ends_{};
  std::array<int, kLongestCode + 1> entry_offsets_{};
  std::array<HuffmanEntry, 256> entries_;
};

}  // namespace tuppence
