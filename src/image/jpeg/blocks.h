// JPEG's 8x8 blocks of coefficients, laid out so that the inverse DCT need not rearrange them.
#pragma once

#include <array>
#include <cstdint>

namespace tuppence {

inline constexpr int kBlockSide = 8;
inline constexpr int kBlockArea = kBlockSide * kBlockSide;
inline constexpr int kGroupBlocks = 4;
inline constexpr int kGroupWidth = kGroupBlocks * kBlockSide;
inline constexpr int kGroupArea = kGroupBlocks * kBlockArea;

/// The frequencies that the inverse DCT multiplies together are neighbours in this order.
inline constexpr std::array<int, kBlockSide> kPairedFrequencies{0, 4, 2, 6, 1, 3, 5, 7};

/// Where a block keeps the coefficient of frequency `down` and `across`: in eight rows of eight,
/// each of which holds a pair of the frequencies down for four of those across.
constexpr int place_in_block(int down, int across) {
  int y = 0;
  int x = 0;
  while (kPairedFrequencies[y] != down) ++y;
  while (kPairedFrequencies[x] != across) ++x;
  return (y / 2 * 2 + x % 2) * kBlockSide + x / 2 * 2 + y % 2;
}

/// A group is four blocks side by side, so that one 512-bit vector holds a row of each.
constexpr int place_in_group(int block, int place) {
  return place / kBlockSide * kGroupWidth + block * kBlockSide + place % kBlockSide;
}

/// Laid out as a block is.
using QuantizationTable = std::array<std::int16_t, kBlockArea>;

/// For each coefficient in the order of the file, which zigzags, its place in a block.
inline constexpr auto kZigzag = [] {
  std::array<std::uint8_t, kBlockArea> places{};
  std::size_t next = 0;
  for (int diagonal = 0; diagonal < 2 * kBlockSide - 1; ++diagonal) {
    for (int i = 0; i <= diagonal; ++i) {
      const int y = diagonal % 2 == 1 ? i : diagonal - i;
      const int x = diagonal - y;
      if (x < kBlockSide && y < kBlockSide) places[next++] = place_in_block(y, x);
    }
  }
  return places;
}();

}  // namespace tuppence
