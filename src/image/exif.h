// Finds the orientation in EXIF data. Viewers take a picture to be upright if that is missing or
// damaged, and so does this.
#pragma once

#include <string_view>

#include "image/orientation.h"

namespace tuppence {

Orientation orientation_in_exif(std::string_view exif);

/// These two take the whole file.
Orientation orientation_of_jpeg(std::string_view bytes);
Orientation orientation_of_png(std::string_view bytes);

}  // namespace tuppence
