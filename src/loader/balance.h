// Class-balanced sampling. An epoch has as many draws as the dataset has samples, and every class
// gets an equal share. A class goes through all of its samples before it repeats one, across
// epochs, so none is left out for long.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/error.h"

namespace tuppence {

class ClassBalance {
 public:
  /// Samples without a label are never drawn.
  static Result<ClassBalance> of(std::span<const std::int32_t> labels);

  /// The draws are in the order of the classes, and neighbouring ones give runs of `run_length`.
  [[nodiscard]] std::uint64_t sample_of(std::uint64_t draw, std::uint64_t epoch, std::uint64_t seed,
                                        std::uint64_t run_length) const;

 private:
  std::uint64_t draws_ = 0;
  std::vector<std::vector<std::uint32_t>> members_;  ///< Of each class that has any.
};

}  // namespace tuppence
