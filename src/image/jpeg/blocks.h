// JPEG's 8x8 blocks of coefficients, laid out for SIMD.
#pragma once

#include <array>
#include <cstdint>

namespace tuppence {

inline constexpr int kBlockSide = 8;
inline constexpr int kBlockArea = kBlockSide * kBlockSide;
inline constexpr int kGroupBlocks = 4;
inline constexpr int kGroupWidth = kGroupBlocks * kBlockSide;

/// Four blocks side by side, row by row, so that one 512-bit vector holds a row of each.
struct alignas(64) BlockGroup {
  /// After the eight rows is a ninth, which takes writes that are to have no effect.
  std::array<std::int16_t, (kBlockSide + 1) * kGroupWidth> values{};
};

/// Row by row.
using QuantizationTable = std::array<std::int16_t, kBlockArea>;

/// For each coefficient in the order of the file, which zigzags, its place row by row.
inline constexpr auto kZigzag = [] {
  std::array<std::uint8_t, kBlockArea> places{};
  std::size_t next = 0;
  for (int diagonal = 0; diagonal < 2 * kBlockSide - 1; ++diagonal) {
    for (int i = 0; i <= diagonal; ++i) {
      const int y = diagonal % 2 == 1 ? i : diagonal - i;
      const int x = diagonal - y;
      if (x < kBlockSide && y < kBlockSide) places[next++] = y * kBlockSide + x;
    }
  }
  return places;
}();

}  // namespace tuppence
