// A seeded part of a dataset, for training or validation. It is computed, not stored, so it costs
// nothing and works on a store that cannot be written to.
//
// The samples are cut into as many equal stretches as validation takes, and one is drawn from each.
// Data that is packed class by class so gives each class its share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"

namespace tuppence {

struct Split {
  bool is_validation = false;
  std::uint32_t held_out_per_million = 0;
  std::uint64_t seed = 0;

  /// "val=0.1", or the rest of the samples, "train=0.9". Either may go on with ",seed=3".
  static Result<Split> parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  /// How many of `whole` samples it has.
  [[nodiscard]] std::uint64_t size(std::uint64_t whole) const;

  /// Which of the `whole` samples is its `index`th. The order is kept.
  [[nodiscard]] std::uint64_t pick(std::uint64_t index, std::uint64_t whole) const;
};

}  // namespace tuppence
