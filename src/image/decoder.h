// Turns an encoded picture, or a part of it, into RGB pixels.
#pragma once

#include <memory>
#include <string_view>

#include "base/error.h"
#include "image/pixels.h"

namespace tuppence {

/// A picture whose header has been read.
class Decoder {
 public:
  virtual ~Decoder() = default;

  [[nodiscard]] virtual Size size() const = 0;

  /// Gives the same pixels as that part of a whole decode, doing as little as the format allows.
  /// The view points into `buffer`. Call it once.
  virtual Result<PixelView> decode(const Rect& part, Pixels& buffer) = 0;
};

/// Tells the format by the bytes, which must outlive the decoder.
Result<std::unique_ptr<Decoder>> open_image(std::string_view bytes);

/// Decodes all of the picture, to find out whether it is damaged.
Result<> check_image(std::string_view bytes, Pixels& buffer);

}  // namespace tuppence
