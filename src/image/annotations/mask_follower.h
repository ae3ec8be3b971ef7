// Takes a mask through the edits that move its picture's pixels.
#pragma once

#include <string>
#include <vector>

#include "image/annotations/mask.h"
#include "image/edits.h"
#include "image/gather.h"
#include "image/orientation.h"

namespace tuppence {

/// For one thread. It keeps its working memory from mask to mask.
class MaskFollower {
 public:
  /// Turns the mask as `orientation` says, makes the edits, and writes the shape (layers, height,
  /// width). `fill` is the bytes of the value that stands where the picture has its own fill.
  void follow(const Mask& mask, Orientation orientation, const Edits& edits, std::string_view fill,
              char* out);

 private:
  /// How to walk along one direction of a layer.
  struct Walk {
    int stride = 1;
    bool is_backwards = false;
  };

  template <class Value>
  void follow_as(const Mask& mask, Orientation orientation, const Edits& edits,
                 std::string_view fill, char* out);

  template <class Value>
  void follow_layer(const Value* layer, Walk across, Walk down, const Edits& edits, Value fill,
                    Value* out);

  /// Finds the source of each pixel of `size`, which is what `edits` end in. None is a warp.
  void select(std::span<const Edits::Entry> edits, Size size, Walk across, Walk down);

  Selection selection_;
  std::vector<int> sources_;
  std::string before_warp_;
  std::string after_warp_;
};

}  // namespace tuppence
