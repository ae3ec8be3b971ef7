// All that moves a picture's pixels on the way to its views, which its masks and boxes follow.
#pragma once

#include <vector>

#include "image/edits.h"
#include "image/orientation.h"

namespace tuppence {

struct Geometry {
  Size stored_size;
  Orientation orientation;  ///< How the picture is turned, before any edit.
  std::vector<Edits> views;
};

}  // namespace tuppence
