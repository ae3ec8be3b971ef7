// WebP through libwebp: lossy, lossless, and the first frame of an animation.
#pragma once

#include "image/decoder.h"

namespace tuppence {

Result<std::unique_ptr<Decoder>> open_webp(std::string_view bytes);

}  // namespace tuppence
