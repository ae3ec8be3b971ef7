// Makes a smaller JPEG of a large picture, which is cheaper to store, fetch and decode.
#pragma once

#include <string>
#include <string_view>

#include "image/decoder.h"

namespace tuppence {

struct Shrinking {
  int max_side = 0;
  int quality = 90;

  [[nodiscard]] bool applies_to(Size size) const {
    return size.width > max_side || size.height > max_side;
  }
};

/// Gives the picture as the loader shows it, upright and opaque, with its longer side `max_side`.
/// It decodes all of the original, and so fails if that is damaged.
Result<std::string> shrink_image(std::unique_ptr<Decoder> original, const Shrinking& shrinking);

/// Whether shrink_image made this file.
bool was_shrunk(std::string_view bytes);

}  // namespace tuppence
