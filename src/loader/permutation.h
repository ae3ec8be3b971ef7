// A seeded shuffle that needs no memory and no set-up: any place in it is computed on its own, so
// resuming in the middle of a billion samples costs nothing.
#pragma once

#include <array>
#include <cstdint>

#include "base/random.h"

namespace tuppence {

/// A Feistel network over the next power of four, applied again until the result is in range.
class Permutation {
 public:
  Permutation(std::uint64_t size, Random random);

  /// `place` must be below the size.
  std::uint64_t operator()(std::uint64_t place) const;

 private:
  std::uint64_t size_;
  int half_bits_;
  std::array<std::uint64_t, 8> round_keys_{};
};

}  // namespace tuppence
