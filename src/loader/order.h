// Which samples each rank gets at each step, and the random numbers for each. It is a function of
// the settings and the position alone, which is what makes a resumed job repeat exactly.
#pragma once

#include <cstdint>
#include <vector>

#include "base/error.h"
#include "base/random.h"

namespace tuppence {

struct Position {
  std::uint64_t epoch = 0;
  std::uint64_t offset = 0;  ///< The samples of this epoch that all ranks together have had.

  bool operator==(const Position&) const = default;
};

/// One rank's share of one global batch.
struct Step {
  std::uint64_t epoch = 0;
  std::vector<std::uint64_t> samples;

  /// The rank would have had nothing. It gets another rank's sample, to keep in step with them.
  bool is_filler = false;
};

struct Order {
  std::uint64_t samples = 0;
  std::uint64_t global_batch_size = 0;
  bool shuffle = false;
  bool drop_last = false;
  std::uint64_t seed = 0;
  std::uint32_t rank = 0;
  std::uint32_t world_size = 1;

  [[nodiscard]] Result<> check() const;
  [[nodiscard]] std::uint64_t steps_per_epoch() const;
  [[nodiscard]] bool is_end_of_epoch(const Position& position) const;

  /// For these two, `position` must not be the end of an epoch.
  [[nodiscard]] Step step_at(const Position& position) const;
  [[nodiscard]] Position after_step(const Position& position) const;

  [[nodiscard]] Random augmentation_of(std::uint64_t epoch, std::uint64_t sample) const;
};

}  // namespace tuppence
