// The header of a BMP, in any version from OS/2's first to Windows' fifth.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "image/pixels.h"

namespace tuppence {

struct BmpHeader {
  using Colour = std::array<std::uint8_t, kPixelBytes>;

  Size size;
  bool is_top_down = false;
  int bits = 0;  ///< Of a pixel. With 8 or fewer, it is a place in the palette.
  bool has_runs = false;
  std::array<std::uint32_t, kPixelBytes> masks{};  ///< The bits of red, green, blue and alpha.
  std::array<Colour, 256> palette{};               ///< Black where the file gives none.
  std::string_view pixels;                         ///< Holds every row, unless it has runs.

  /// Without the padding that makes each row but the last a multiple of four bytes.
  [[nodiscard]] std::size_t row_bytes() const {
    return (std::size_t{1} * size.width * bits + 7) / 8;
  }
  [[nodiscard]] std::size_t stride() const { return (row_bytes() + 3) / 4 * 4; }
};

/// The header points into `bytes`.
Result<BmpHeader> read_bmp_header(std::string_view bytes);

Error bmp_is_cut_short();

}  // namespace tuppence
