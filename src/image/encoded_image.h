// A picture as a dataset stores it.
#pragma once

#include <string>

namespace tuppence {

struct EncodedImage {
  std::string bytes;         ///< Those of the original file.
  std::string entry_points;  ///< See jpeg/entry_points.h. May be empty.
};

}  // namespace tuppence
