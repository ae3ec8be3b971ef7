// The header of a common JPEG: 8-bit, sequential, Huffman-coded, in one scan, and either grey or
// 4:4:4, 4:2:2 or 4:2:0. That is nearly every photograph; libjpeg-turbo decodes the rest.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "image/jpeg/blocks.h"
#include "image/pixels.h"

namespace tuppence {

struct JpegChannel {
  Size blocks{1, 1};  ///< How many it has in each MCU, the unit in which the channels take turns.
  QuantizationTable quantization{};

  // As the file has them: how many codes there are of each length, and then their symbols.
  std::string_view dc_codes;
  std::string_view ac_codes;
};

struct JpegHeader {
  Size size;
  std::vector<JpegChannel> channels;
  int restart_interval = 0;  ///< In MCUs, or 0 for none.
  std::string_view scan;     ///< From the first coded byte to the end of the file.

  /// In pixels.
  [[nodiscard]] Size mcu_size() const;

  /// How many MCUs cover the picture.
  [[nodiscard]] Size mcus() const;
};

/// Empty for any other JPEG, and for a damaged one. The header points into `bytes`.
std::optional<JpegHeader> read_common_jpeg_header(std::string_view bytes);

}  // namespace tuppence
