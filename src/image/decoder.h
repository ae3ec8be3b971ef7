// Turns an encoded picture, or a part of it, into RGB pixels.
#pragma once

#include <memory>
#include <string>

#include "base/error.h"
#include "image/encoded_image.h"
#include "image/kernels.h"
#include "image/orientation.h"
#include "image/pixels.h"
#include "image/strips.h"

namespace tuppence {

/// A picture whose header has been read.
class Decoder {
 public:
  virtual ~Decoder() = default;

  [[nodiscard]] virtual Size size() const = 0;

  /// How the pixels that `decode` gives must be turned to be seen as a viewer shows them.
  [[nodiscard]] virtual Orientation orientation() const { return {}; }

  /// Gives the same pixels as that part of a whole decode, doing as little as the format allows.
  /// The view points into `buffer`. Call it once.
  virtual Result<PixelView> decode(const Rect& part, Pixels& buffer) = 0;

  /// In place of `decode`, gives the same with its channels apart.
  virtual Result<> decode_strips(const Rect& part, Strips& strips, const Kernels& kernels);
};

/// Tells the format by the bytes. They must outlive the decoder.
Result<std::unique_ptr<Decoder>> open_image(const EncodedImage& image,
                                            const Kernels& kernels = usable_kernels().front());

/// The same picture, turned as its orientation says. A part costs what it did, and one copy.
std::unique_ptr<Decoder> upright(std::unique_ptr<Decoder> decoder);

/// Decodes all of the picture, and fails if it is damaged. Gives the entry points that make its
/// crops quicker to decode, which are empty if it can have none.
Result<std::string> index_image(std::string_view bytes);

}  // namespace tuppence
