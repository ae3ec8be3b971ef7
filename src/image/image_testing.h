// Pictures for tests.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/random.h"
#include "image/axis.h"
#include "image/encoded_image.h"
#include "image/pixels.h"

namespace tuppence {

struct JpegStyle {
  int chroma_across = 1;  ///< How many pixels share a chroma sample.
  int chroma_down = 1;
  bool progressive = false;
  int restart_interval = 0;
  int quality = 75;
  bool grey = false;
  bool coded_as_rgb = false;
  int noise = 90;  ///< In levels.
};

/// Noise on a gradient, in which a misplaced pixel always shows.
Pixels make_pixels(Size size, std::uint64_t seed, int noise = 90);

std::string make_jpeg(Size size, std::uint64_t seed, const JpegStyle& style = {});

/// One of those that can have entry points.
JpegStyle random_common_style(Random& random);

Rect random_part(Size size, Random& random);

/// Any crop, resize and flip of a line of this length.
Axis random_axis(int length, Random& random);

/// A picture as packing leaves it.
struct PackedImage {
  explicit PackedImage(std::string file);
  [[nodiscard]] EncodedImage view() const { return {bytes, entry_points}; }

  std::string bytes;
  std::string entry_points;
};

/// Red, green and blue of each pixel, row by row.
std::vector<std::uint8_t> rgb_of(const PixelView& view);

}  // namespace tuppence
