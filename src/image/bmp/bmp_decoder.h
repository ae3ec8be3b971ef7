// BMP, read here: the small libraries for it lack run-length coding, and the others are toolkits.
#pragma once

#include "image/decoder.h"

namespace tuppence {

Result<std::unique_ptr<Decoder>> open_bmp(std::string_view bytes);

}  // namespace tuppence
