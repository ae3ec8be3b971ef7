// What lies outside a picture, for whatever reaches there.
#pragma once

#include <array>
#include <cstdint>

#include "base/names.h"
#include "image/pixels.h"

namespace tuppence {

using Colour = std::array<std::uint8_t, kChannels>;

/// As in NumPy: beside the line abc they put ###, aaa, bcb and cba.
enum class PaddingMode : std::uint8_t { kConstant, kEdge, kReflect, kSymmetric };
inline constexpr auto kPaddingModeNames =
    names_of<PaddingMode>("constant", "edge", "reflect", "symmetric");

struct Border {
  PaddingMode mode = PaddingMode::kConstant;
  Colour fill{};

  bool operator==(const Border&) const = default;
};

/// In place of an index, for a pixel that shows the fill.
inline constexpr int kOutside = -1;

/// Which of a line's `length` pixels shows at `place`, which may be any distance from the line.
int pixel_shown_at(int place, int length, PaddingMode mode);

}  // namespace tuppence
