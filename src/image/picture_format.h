// Tells the format of a picture by its first bytes, since names lie.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/error.h"

namespace tuppence {

enum class PictureFormat : std::uint8_t { kJpeg, kPng, kWebp, kTiff, kBmp };

/// The error names the format, if it is a well-known one that we do not decode.
Result<PictureFormat> picture_format(std::string_view bytes);

/// "jpg", "png", "webp", "tif" or "bmp". Empty for anything else.
std::optional<std::string_view> picture_extension(std::string_view bytes);

/// Whether a file's name says that it is in one of these formats, in any letter case.
bool has_picture_extension(std::string_view name);

}  // namespace tuppence
