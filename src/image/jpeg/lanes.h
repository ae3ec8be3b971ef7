// The memory in which several stretches of a scan are read side by side.
//
// A code's length says where the next begins, so one stretch is a chain of look-ups that leaves
// most of a CPU idle, and the end of each block is a branch that cannot be predicted. Four
// stretches fill the gaps in each other's chains. The branch is avoided by a route: for each step
// through the blocks, it says which table to look in and where the coefficient goes.
//
// It is all one struct so that the kernel needs one register to reach it.
#pragma once

#include <array>
#include <cstdint>

#include "image/jpeg/huffman.h"
#include "image/pixels.h"

namespace tuppence {

struct Lanes {
  static constexpr int kCount = 4;
  static constexpr int kBlocks = 24;  ///< The most that a lane holds.

  /// Step `block * kBlockSteps + n` is that with n coefficients of the block read. Any n from 64 to
  /// 127 stands for the start of the next block, so the end of a block is an advance like any
  /// other. From Detour::kAdvance on, they stand for the first ones again, in the middle of a long
  /// code.
  static constexpr int kBlockSteps = Detour::kAdvance + kBlockArea;
  static constexpr int kSteps = kBlocks * kBlockSteps + 1;

  /// A table is known by where it begins in `shortcuts`. That is chosen so that its low six bits
  /// are the shift that takes the table's index from the top of 64 bits.
  static constexpr int kShiftMask = 63;
  static constexpr int kShortcuts = 13'312;

  struct Turn {
    std::uint16_t table = 0;  ///< Has no shortcuts at the end of the route.
    std::uint16_t step = 0;   ///< The one from which to advance.
  };

  /// It may read 8 bytes beyond `at`, and never checks for the end: its user does.
  struct Cursor {
    const char* at = nullptr;
    std::size_t bit = 0;  ///< From `at`.
    std::size_t step = 0;
  };

  using Coefficients = std::array<std::int16_t, kBlocks * kBlockArea>;

  alignas(64) std::array<Coefficients, kCount> coefficients{};
  std::array<Cursor, kCount> cursors;
  std::array<Turn, kSteps> route;
  std::array<std::uint16_t, kSteps> places{};  ///< Of the coefficient that reaches a step.
  std::array<Shortcut, kShortcuts> shortcuts;
  std::array<std::int8_t, kShortcuts> leads{};
};

}  // namespace tuppence
