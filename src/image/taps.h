// The weights of an antialiased resize along one axis: Pillow's filters, which torchvision
// follows. They are integers, so that every CPU gives the same pixels.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "image/axis.h"

namespace tuppence {

inline constexpr int kWeightBits = 14;

/// Kernels take neighbours two at a time, since that costs a single multiplication.
using Pair = std::array<std::int16_t, 2>;

/// Output pixel i is the sum over k below `2 * pairs` of
/// `weight(i, k) * source[source_begin + first[i] + k]`, shifted down by kWeightBits.
/// Taps beyond the end of the source have no weight.
struct Taps {
  enum class Direction : std::uint8_t {
    kAcross,
    kDown,  ///< Each `first` is then even, since rows are kept in pairs.
  };

  static constexpr int kPadding = 16;  ///< The last output is repeated up to a multiple of this.
  static constexpr int kPairsPerLoad = 4;

  int source_begin = 0;  ///< With `source_length`, the part of the line that has any weight.
  int source_length = 0;
  int outputs = 0;
  int pairs = 0;
  std::vector<int> first;
  std::vector<Pair> by_pair;  ///< The first pair of each output, then the second, and so on.

  /// The same, output by output, if they go across and shrink more than threefold. `pairs` is then
  /// a multiple of kPairsPerLoad.
  std::vector<Pair> by_output;

  /// Reuses the vectors.
  void compute(const Axis& axis, Direction direction);

  [[nodiscard]] int padded_outputs() const { return static_cast<int>(first.size()); }
  [[nodiscard]] const Pair& pair(int output, int k) const {
    return by_pair[k * first.size() + output];
  }
  [[nodiscard]] int weight(int output, int k) const { return pair(output, k / 2)[k % 2]; }
};

}  // namespace tuppence
