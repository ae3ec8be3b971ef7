// PNG through libpng. Samples of 16 bits are rounded to 8.
#pragma once

#include "image/decoder.h"

namespace tuppence {

Result<std::unique_ptr<Decoder>> open_png(std::string_view bytes);

}  // namespace tuppence
