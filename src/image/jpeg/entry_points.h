// Places at which decoding can begin, noted once when a picture is packed.
//
// A JPEG's codes can only be read in order, so a stock decoder must read all that is above and
// beside a crop: twice as much as the crop itself, for ImageNet's. docs/formats.md has the layout.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "image/jpeg/scan.h"

namespace tuppence {

class EntryPoints {
 public:
  /// Empty if the picture is damaged, or so small that they would add too much to its size.
  static std::string find(const JpegHeader& header);

  /// Empty unless `bytes`, which must outlive the result, has the right size for this picture.
  static std::optional<EntryPoints> read(std::string_view bytes, const JpegHeader& header);

  /// The nearest column of MCUs, at or to the left of this one, that has entry points.
  [[nodiscard]] int column_before(int column) const { return column - column % spacing_; }

  /// `column` must have entry points.
  [[nodiscard]] ScanPlace at(int row, int column) const;

  /// A bit by which the MCU in this row and column has ended.
  [[nodiscard]] std::uint64_t bit_after(int row, int column) const;

 private:
  explicit EntryPoints(const JpegHeader& header);

  // An entry's fields take as many bits as this picture could need.
  int position_bits_ = 0;
  std::array<int, kChannels> dc_bits_{};
  std::size_t entry_bits_ = 0;

  int spacing_ = 1;
  std::size_t per_row_ = 0;
  std::size_t count_ = 0;
  std::string_view packed_;
};

}  // namespace tuppence
