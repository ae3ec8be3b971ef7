// The weights of an antialiased resize along one axis: Pillow's filters, which torchvision
// follows. They are integers, so that every CPU gives the same pixels.
#pragma once

#include <cstdint>
#include <vector>

#include "image/axis.h"

namespace tuppence {

inline constexpr int kWeightBits = 14;

/// Output pixel i is the sum over k below `count` of
/// `weights_of(i)[k] * source[source_begin + first[i] + k]`, shifted down by kWeightBits.
struct Taps {
  int source_begin = 0;  ///< With `source_length`, the part of the line that has any weight.
  int source_length = 0;
  int count = 0;  ///< Even, as kernels take two at once. May reach one pixel past the part.
  std::vector<int> first;
  std::vector<std::int16_t> weights;

  /// Reuses the vectors.
  void compute(const Axis& axis);

  [[nodiscard]] int outputs() const { return static_cast<int>(first.size()); }
  [[nodiscard]] const std::int16_t* weights_of(int output) const {
    return &weights[static_cast<std::size_t>(output) * count];
  }
};

}  // namespace tuppence
