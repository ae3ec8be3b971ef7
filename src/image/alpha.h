// Lays a picture whose fourth bytes are alpha over white, as a page shows it. Dropping alpha
// instead would bare the colours under transparent pixels, which can be anything.
#pragma once

#include "image/pixels.h"

namespace tuppence {

void lay_over_white(Pixels& pixels);

/// For colours that have already been multiplied by their alpha.
void lay_premultiplied_over_white(Pixels& pixels);

}  // namespace tuppence
