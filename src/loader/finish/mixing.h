// MixUp and CutMix, as in torchvision: each sample of a batch is mixed with the one before it, and
// the first with the last, all in the same way.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/error.h"
#include "base/names.h"
#include "image/pixels.h"

namespace tuppence {

enum class MixKind : std::uint8_t { kMixUp, kCutMix };
inline constexpr auto kMixKindNames = names_of<MixKind>("MixUp", "CutMix");

struct Mixer {
  MixKind kind = MixKind::kMixUp;
  double alpha = 1;  ///< A sample's own share is drawn from Beta(alpha, alpha).
  double p = 1;
  std::optional<std::int64_t> num_classes;  ///< If absent, the dataset's.

  [[nodiscard]] Result<> check() const;
};

/// What is done to one batch.
struct Mix {
  double own_share = 1;     ///< Of each sample's label, and of its picture.
  std::optional<Rect> box;  ///< The part that is the partner's. If absent, the two are blended.
};

/// Chooses one mixer for each batch.
struct Mixing {
  std::vector<Mixer> choices;
  std::vector<double> weights;
  bool is_on_levels = true;  ///< Whether it comes before Normalize, so that a blend is rounded.

  [[nodiscard]] Result<> check() const;
  [[nodiscard]] Mix draw(Size picture, std::uint64_t batch_seed) const;
};

}  // namespace tuppence
