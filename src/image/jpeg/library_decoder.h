// Any JPEG, through libjpeg-turbo. It makes pixels only under a crop, but must read the codes of
// all that is above and beside it.
#pragma once

#include "image/decoder.h"

namespace tuppence {

Result<std::unique_ptr<Decoder>> open_jpeg(std::string_view bytes);

}  // namespace tuppence
