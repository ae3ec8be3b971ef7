// The loops over pixels, once for each instruction set. All give identical bytes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "image/jpeg/blocks.h"
#include "image/pixels.h"
#include "image/taps.h"

namespace tuppence {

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

struct Kernels {
  std::string_view name;

  /// Resizes rows of interleaved pixels, which begin at `taps.source_begin`, to those of `out`.
  void (*resize_across)(const PixelView& rows, const Taps& taps, Pixels& out);

  /// Blends `rows`, which begin at `taps.source_begin`, into output row `y` of each plane.
  void (*resize_down)(const PixelView& rows, const Taps& taps, int y, const Planes& out);

  /// Turns the group's blocks into 8 rows of samples, as libjpeg's accurate integer method does.
  /// Leaves the group zeroed.
  void (*inverse_dct)(BlockGroup& group, const QuantizationTable& table, std::uint8_t* out,
                      std::ptrdiff_t stride);

  /// Makes two samples of each of `count`, as libjpeg's "fancy" upsampling does.
  void (*upsample)(const ChromaRows& rows, bool is_half_height, int count, std::uint8_t* out);

  /// Makes `count` interleaved pixels.
  void (*ycc_to_rgb)(const YccRow& row, int count, std::uint8_t* out);
};

/// Plain loops that define the result.
extern const Kernels kReferenceKernels;

/// Those that this CPU can run, fastest first.
const std::vector<Kernels>& usable_kernels();

}  // namespace tuppence
