// Reads the coefficients of a common JPEG, a run of MCUs at a time, from any known place.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "image/jpeg/header.h"
#include "image/jpeg/huffman.h"

namespace tuppence {

/// All that a decoder must know to begin at an MCU.
struct ScanPlace {
  std::uint32_t bit = 0;  ///< Counted in the scan without its stuffing and markers.
  std::array<std::int16_t, kChannels>
      dc{};  ///< Each block's first value is coded as a change to this.
};

/// It keeps its memory from picture to picture.
class ScanReader {
 public:
  /// Gets ready to read up to `end_bit`. `header` must outlive the reading.
  Result<> open(const JpegHeader& header, std::uint32_t end_bit);

  /// Reads `count` MCUs, of which the first is number `first` and is at `place`, and moves `place`
  /// past them. Their blocks must then be zeroed again, as Kernels::inverse_dct does.
  Result<> read(ScanPlace& place, int first, int count);

  /// One row of a channel's blocks from the last `read`.
  BlockGroup* blocks(int channel, int row) {
    return &groups_[(2 * channel + row) * groups_per_row_];
  }

 private:
  struct Tables {
    HuffmanTable dc;
    HuffmanTable ac;
  };

  void take_out_stuffing(std::string_view scan, std::size_t wanted);
  bool read_mcus(ScanPlace& place, int first, int count);

  const JpegHeader* header_ = nullptr;
  std::array<Tables, kChannels> tables_;
  std::array<const Tables*, kChannels> tables_of_{};
  std::string bytes_;
  std::size_t bits_ = 0;
  std::vector<BlockGroup> groups_;
  std::size_t groups_per_row_ = 0;
};

}  // namespace tuppence
