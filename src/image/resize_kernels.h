// The two passes of a resize, once for each instruction set. All give identical bytes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "image/pixels.h"
#include "image/taps.h"

namespace tuppence {

struct ResizeKernels {
  std::string_view name;

  /// Resizes one row of interleaved pixels, which begins at `taps.source_begin`.
  void (*across)(const std::uint8_t* row, const Taps& taps, std::uint8_t* out);

  /// Blends `rows`, which begin at `taps.source_begin`, into output row `y` of each plane.
  void (*down)(const PixelView& rows, const Taps& taps, int y, const Planes& out);
};

/// Plain loops that define the result.
extern const ResizeKernels kReferenceKernels;

/// Those that this CPU can run, fastest first.
const std::vector<ResizeKernels>& usable_resize_kernels();

}  // namespace tuppence
