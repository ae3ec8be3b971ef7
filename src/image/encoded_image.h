// A picture as a dataset stores it.
#pragma once

#include <string_view>

namespace tuppence {

/// It points into memory that someone else owns.
struct EncodedImage {
  std::string_view bytes;         ///< Those of the original file.
  std::string_view entry_points;  ///< See jpeg/entry_points.h. May be empty.
};

}  // namespace tuppence
