// A mask has a whole number for each pixel of its picture, in one layer or several.
#pragma once

#include <cstdint>
#include <string_view>

#include "image/pixels.h"

namespace tuppence {

/// It points into memory that someone else owns.
struct Mask {
  std::string_view values;
  std::size_t value_bytes = 1;  ///< 1, 2, 4 or 8.
  int layers = 1;
  Size size;
  bool is_column_major = false;  ///< Whether, in (layer, y, x), the first index varies fastest.
};

inline Result<> check_mask_size(Size mask, Size picture) {
  if (mask == picture) return {};
  return bad_input("the mask is {}x{}, but its picture is {}x{}", mask.width, mask.height,
                   picture.width, picture.height)
      .with_remedy(
          "A mask must have the size that its picture is stored in, before any EXIF rotation. "
          "An array's shape is (H, W) or (K, H, W).");
}

}  // namespace tuppence
