// Sets the lanes up for a picture: its tables of shortcuts, and the route through its blocks.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "image/jpeg/header.h"
#include "image/jpeg/lanes.h"

namespace tuppence {

/// A route covers as many MCUs as fill whole groups of blocks. In a lane's coefficients, each row
/// of a channel's blocks is then a run of groups.
class LaneRoute {
 public:
  /// Says whether the picture's codes make sense. Always give it the same `lanes`.
  bool lay(const JpegHeader& header, Lanes& lanes);

  [[nodiscard]] int mcus() const { return mcus_; }

  /// The step from which this many MCUs are left.
  [[nodiscard]] std::size_t step_before_last(int mcus) const {
    return (mcus_ - mcus) * mcu_blocks_ * Lanes::kBlockSteps;
  }

  /// The code that is read next, from a step as in Lanes::Turn, before the end.
  [[nodiscard]] const HuffmanCode& code_at(std::size_t step) const;

  /// Where a row of a channel's blocks begins.
  [[nodiscard]] int place_of_row(int channel, int row) const { return rows_[channel][row]; }

  /// Turns the first coefficient of each block in the last `mcus` from a change into a value.
  void add_up(Lanes::Coefficients& coefficients, int mcus,
              std::array<std::int16_t, kChannels>& dc) const;

 private:
  /// All that the route depends on.
  struct Shape {
    Size luma_blocks;
    int channels = 0;
    std::array<int, kChannels> codes{};  ///< For each channel, the first that has the same ones.

    bool operator==(const Shape&) const = default;
  };

  struct Codes {
    HuffmanCode dc;
    HuffmanCode ac;
    std::string source;  ///< As the file had both. Many encoders always use the same ones.
  };

  bool tabulate(int index, const JpegChannel& channel, Lanes& lanes);
  void lay_steps(Lanes& lanes);

  Shape shape_;
  int mcus_ = 0;
  std::size_t mcu_blocks_ = 0;
  std::array<std::uint8_t, Lanes::kBlocks> block_codes_{};  ///< Which of `codes_` each block has.
  std::array<std::array<int, 2>, kChannels> rows_{};
  std::array<std::vector<std::uint16_t>, kChannels> dc_places_;
  std::array<Codes, kChannels> codes_;
};

}  // namespace tuppence
