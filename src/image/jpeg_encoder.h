// Writes a picture as the kind of JPEG that gets entry points.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "image/pixels.h"

namespace tuppence {

inline constexpr int kLongestJpegSide = 65'500;
inline constexpr int kBestJpegQuality = 100;

/// A picture without colour is written as grey. `comment` goes before all tables. The bytes are the
/// same on every CPU, since the library's integer transform is.
Result<std::string> encode_jpeg(const Planes& picture, int quality, std::string_view comment);

}  // namespace tuppence
