// Decodes a crop of a common JPEG from its entry points, reading little else. Its pixels are
// libjpeg-turbo's, and a picture gets entry points only once that has been checked for it.
#pragma once

#include "image/decoder.h"

namespace tuppence {

/// Null if the entry points are not ones that this release knows for this picture.
std::unique_ptr<Decoder> open_indexed_jpeg(const EncodedImage& image, const Kernels& kernels);

}  // namespace tuppence
