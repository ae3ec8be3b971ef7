#include "loader/permutation.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tuppence {

// With halves of under four bits, some orders of a tiny dataset come up measurably more often.
Permutation::Permutation(std::uint64_t size, Random random)
    : size_(size), half_bits_(std::max(4, static_cast<int>(std::bit_width(size - 1) + 1) / 2)) {
  for (std::uint64_t& key : round_keys_) key = random.next();
}

std::uint64_t Permutation::operator()(std::uint64_t place) const {
  const std::uint64_t mask = (std::uint64_t{1} << half_bits_) - 1;
  do {
    std::uint64_t left = place >> half_bits_;
    std::uint64_t right = place & mask;
    for (const std::uint64_t key : round_keys_) {
      left = std::exchange(right, left ^ (mix(right ^ key) & mask));
    }
    place = left << half_bits_ | right;
  } while (place >= size_);
  return place;
}

}  // namespace tuppence
