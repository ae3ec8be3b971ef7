// The first page of a TIFF, through libtiff.
#pragma once

#include "image/decoder.h"

namespace tuppence {

Result<std::unique_ptr<Decoder>> open_tiff(std::string_view bytes);

}  // namespace tuppence
