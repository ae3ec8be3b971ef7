// A field that follows the geometry of its sample's picture: a mask, or boxes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "image/annotations/boxes.h"

namespace tuppence {

struct Annotation {
  std::string field;
  std::optional<BoxFormat> box_format;  ///< If absent, the field is a mask.
  std::int64_t fill = 0;                ///< Of a mask.
};

}  // namespace tuppence
