// JPEG through libjpeg-turbo, which decodes only the blocks under a crop.
#pragma once

#include "image/decoder.h"

namespace tuppence {

Result<std::unique_ptr<Decoder>> open_jpeg(std::string_view bytes);

}  // namespace tuppence
