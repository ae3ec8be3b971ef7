// RandomErasing, as in torchvision.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "base/error.h"
#include "loader/finish/strip.h"

namespace tuppence {

/// What one sample loses.
struct Erasure {
  Rect box;  ///< Empty if nothing.
  std::uint64_t noise_seed = 0;
};

struct RandomErasing {
  double p = 0.5;
  std::array<double, 2> scale{0.02, 0.33};  ///< The box's share of the area.
  std::array<double, 2> ratio{0.3, 3.3};    ///< Its height over its width.

  /// If absent, noise: any level as likely as another, or standard normal after Normalize.
  std::optional<std::array<float, kChannels>> value;

  bool is_on_levels = true;  ///< Whether it comes before Normalize.
  std::uint64_t stream = 0;  ///< Keeps its draws apart from those of the loader's other ones.

  [[nodiscard]] Result<> check() const;
  [[nodiscard]] Erasure draw(Size picture, std::uint64_t sample_seed) const;
  void apply(const Erasure& erasure, const Strip& strip) const;
};

}  // namespace tuppence
