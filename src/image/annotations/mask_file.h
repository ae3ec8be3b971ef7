// Reads a mask from a picture file: a palette's indices, or the grey levels as they are stored.
#pragma once

#include <string>

#include "image/annotations/mask.h"

namespace tuppence {

/// Takes PNG and TIFF, of the size of `picture`. The values are unsigned and little-endian, and
/// are kept in `buffer`.
Result<Mask> decode_mask(std::string_view file, Size picture, std::string& buffer);

}  // namespace tuppence
