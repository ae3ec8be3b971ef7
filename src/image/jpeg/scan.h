// Reads the coefficients of a common JPEG from any known places, a few MCUs at a time, in up to
// Lanes::kCount lanes at once.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "image/jpeg/lane_route.h"
#include "image/kernels.h"

namespace tuppence {

/// All that a decoder must know to begin at an MCU.
struct ScanPlace {
  std::uint64_t bit = 0;  ///< Counted in the scan as the file has it.

  /// Each block's first value is coded as a change to this.
  std::array<std::int16_t, kChannels> dc{};
};

/// It keeps its memory from picture to picture, and is too large for a stack.
class ScanReader {
 public:
  /// `header` must outlive the reading.
  Result<> open(const JpegHeader& header, const Kernels& kernels);

  /// The most that a lane reads at once.
  [[nodiscard]] int most_mcus() const { return route_.mcus(); }

  /// Puts a lane at MCU number `mcu`, which is at `place`. It may read up to `end_bit`.
  void seek(int lane, int mcu, const ScanPlace& place, std::uint64_t end_bit);

  /// Has a lane read its next MCUs. Gives how many, which may be fewer than `wanted`.
  int ask(int lane, int wanted);

  /// Reads in the first `lanes` until one has what was asked of it, and gives that one.
  Result<int> read(int lanes);

  /// One row of a channel's blocks, in groups, of which what a lane has read is the end. They must
  /// be zeroed again, as Kernels::inverse_dct does, or the next to be read will be wrong.
  std::int16_t* blocks(int lane, int channel, int row) {
    return &lanes_.coefficients[lane][route_.place_of_row(channel, row)];
  }

  /// Where a lane's next MCU begins.
  ScanPlace place(int lane);

  /// Gives `from`'s work, even half done, to a lane that has finished its own. `from` is then of no
  /// use until the next `open`.
  void move(int from, int to);

 private:
  struct Stretch {
    std::vector<char> bytes;  ///< Without the stuffing. Only ever grows.
    std::size_t bits = 0;
    int next_mcu = 0;
    int asked = 0;
    std::array<std::int16_t, kChannels> dc{};

    // The same byte in the scan and in `bytes`.
    std::size_t stuffed_mark = 0;
    std::size_t mark = 0;
  };

  [[nodiscard]] std::size_t bits_read(int lane) const;
  bool read_one(int lane, std::size_t step);

  const JpegHeader* header_ = nullptr;
  const Kernels* kernels_ = nullptr;
  LaneRoute route_;
  std::array<Stretch, Lanes::kCount> stretches_;
  Lanes lanes_;
};

}  // namespace tuppence
