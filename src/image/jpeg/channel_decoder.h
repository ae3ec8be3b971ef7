// Decodes the channels of a common JPEG under some of its MCUs, from its entry points.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "image/jpeg/entry_points.h"

namespace tuppence {

/// It keeps its memory from picture to picture, and is too large for a stack.
class ChannelDecoder {
 public:
  Result<> decode(const JpegHeader& header, const EntryPoints& entry_points, const Rect& mcus,
                  const Kernels& kernels);

  /// A sample, by its place in the whole channel. Each row has kKernelSlack on both sides.
  std::uint8_t* at(int channel, int x, int y) {
    Plane& plane = planes_[channel];
    return &plane.bytes[(y - plane.area.y) * plane.stride + kKernelSlack + x - plane.area.x];
  }

 private:
  struct Plane {
    std::vector<std::uint8_t> bytes;
    Rect area;
    std::ptrdiff_t stride = 0;
  };

  /// The MCUs that a lane is reading.
  struct Piece {
    int row = 0;
    int begin = 0;
    int end = 0;
  };

  void transform(int lane, int channel, const Piece& piece, Size blocks,
                 const QuantizationTable& table, const Kernels& kernels);

  ScanReader reader_;
  std::array<Plane, kChannels> planes_;
};

}  // namespace tuppence
