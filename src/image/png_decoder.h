// PNG through libpng. Alpha is dropped and 16 bits become 8.
#pragma once

#include "image/decoder.h"

namespace tuppence {

Result<std::unique_ptr<Decoder>> open_png(std::string_view bytes);

}  // namespace tuppence
