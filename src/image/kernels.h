// The hot loops, once for each instruction set. All give identical bytes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "image/jpeg/blocks.h"
#include "image/pixels.h"
#include "image/taps.h"

namespace tuppence {

struct Lanes;

/// Two rows of a channel that has half the picture's width. Each is read from index -1.
struct ChromaRows {
  const std::uint8_t* nearer;
  const std::uint8_t* farther;  ///< The same as `nearer` if the channel has the full height.
};

struct YccRow {
  const std::uint8_t* luma;
  const std::uint8_t* blue;
  const std::uint8_t* red;
};

/// The latest rows that have been resized across. Each pixel of an even row lies beside the one
/// below it, and both are shifted up, so that resizing down is one multiplication for the two and
/// leaves its result in the upper 16 bits.
struct RowRing {
  static constexpr int kShift = 16 - kWeightBits;

  std::int16_t* data = nullptr;
  int pairs = 0;  ///< Of rows. A power of two.
  std::ptrdiff_t width = 0;

  [[nodiscard]] std::int16_t* row(int pair, int channel) const {
    return data + ((pair & (pairs - 1)) * kChannels + channel) * width * 2;
  }
};

struct Kernels {
  std::string_view name;

  /// Reads in the first `count` lanes until one meets bits that have no shortcut, or the end of the
  /// route, and gives that one. It may give up sooner.
  int (*take_shortcuts)(Lanes& lanes, int count);

  /// Turns a group of blocks into 8 rows of samples, as libjpeg's accurate integer method does.
  /// Leaves the group zeroed.
  void (*inverse_dct)(std::int16_t* group, const QuantizationTable& table, std::uint8_t* out,
                      std::ptrdiff_t stride);

  /// Makes two samples of each of `count`, as libjpeg's "fancy" upsampling does.
  void (*upsample)(const ChromaRows& rows, bool is_half_height, int count, std::uint8_t* out);

  void (*ycc_to_rgb)(const YccRow& row, int count, const RgbRow& out);

  // These two touch no more than `count` of the interleaved pixels.
  void (*interleave)(const RgbRow& row, int count, std::uint8_t* out);
  void (*part_channels)(const std::uint8_t* pixels, int count, const RgbRow& out);

  /// Resizes a strip, whose rows begin at `taps.source_begin`, into the rows of a RowRing from
  /// `out` on.
  void (*resize_across)(const Planes& strip, const Taps& taps, std::int16_t* out);

  /// Makes `count` pixels of output row `y`.
  void (*resize_down)(const RowRing& ring, const Taps& taps, int y, int count, const RgbRow& out);
};

/// Plain loops that define the result.
extern const Kernels kReferenceKernels;

/// Those that this CPU can run, fastest first.
const std::vector<Kernels>& usable_kernels();

}  // namespace tuppence
