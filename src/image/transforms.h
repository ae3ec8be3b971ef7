// The transforms, each with the meaning of its namesake in torchvision and a file in transforms/.
// `apply` touches no pixel: it makes the random choices, and adds edits.
#pragma once

#include <array>
#include <optional>
#include <variant>
#include <vector>

#include "base/error.h"
#include "base/random.h"
#include "image/chance.h"
#include "image/edits.h"

namespace tuppence {

struct Transform;

/// Refuses an output size that is empty or absurd.
Result<> check_output_size(Size size);

struct RandomResizedCrop {
  Size size;
  Range scale{0.08, 1.0};         ///< The crop's share of the area.
  Range ratio{3.0 / 4, 4.0 / 3};  ///< Its width over its height.
  Filter interpolation = Filter::kBilinear;

  [[nodiscard]] Result<> check() const;
  Result<> apply(Edits& edits, Random& random) const;
};

struct Resize {
  std::optional<Size> size;  ///< If absent, the shape is kept and these two set the size.
  std::optional<int> short_side;
  std::optional<int> max_size;
  Filter interpolation = Filter::kBilinear;

  [[nodiscard]] Result<> check() const;
  Result<> apply(Edits& edits, Random& random) const;
};

struct CenterCrop {
  Size size;

  [[nodiscard]] Result<> check() const;
  Result<> apply(Edits& edits, Random& random) const;
};

/// A negative margin crops.
struct Pad {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
  Border border;

  [[nodiscard]] Result<> check() const;
  Result<> apply(Edits& edits, Random& random) const;
};

struct RandomCrop {
  Size size;
  Pad padding;
  bool pad_if_needed = false;

  [[nodiscard]] Result<> check() const;
  Result<> apply(Edits& edits, Random& random) const;
};

/// RandomHorizontalFlip and RandomVerticalFlip.
struct RandomFlip {
  bool is_vertical = false;
  double p = 0.5;

  [[nodiscard]] Result<> check() const;
  Result<> apply(Edits& edits, Random& random) const;
};

/// What is absent is left alone.
struct ColorJitter {
  std::optional<Range> brightness;
  std::optional<Range> contrast;
  std::optional<Range> saturation;
  std::optional<Range> hue;

  [[nodiscard]] Result<> check() const;
  Result<> apply(Edits& edits, Random& random) const;
};

/// RandomSolarize, RandomGrayscale, and all others that make one fixed adjustment.
struct RandomAdjust {
  Adjust adjust;
  double p = 0.5;

  [[nodiscard]] Result<> check() const;
  Result<> apply(Edits& edits, Random& random) const;
};

struct GaussianBlur {
  Size kernel_size;
  Range sigma{0.1, 2.0};

  [[nodiscard]] Result<> check() const;
  Result<> apply(Edits& edits, Random& random) const;
};

/// What the two policies below share.
struct AugmentSettings {
  int num_magnitude_bins = 31;
  Filter interpolation = Filter::kNearest;
  Colour fill{};
};

struct RandAugment {
  int num_ops = 2;
  int magnitude = 9;
  AugmentSettings settings;

  [[nodiscard]] Result<> check() const;
  Result<> apply(Edits& edits, Random& random) const;
};

struct TrivialAugmentWide {
  AugmentSettings settings;

  [[nodiscard]] Result<> check() const;
  Result<> apply(Edits& edits, Random& random) const;
};

struct RandomApply {
  std::vector<Transform> transforms;
  double p = 0.5;

  [[nodiscard]] Result<> check() const;
  Result<> apply(Edits& edits, Random& random) const;
};

struct RandomChoice {
  std::vector<Transform> transforms;
  std::optional<std::vector<double>> p;  ///< A weight for each. Without any, they are equal.

  [[nodiscard]] Result<> check() const;
  Result<> apply(Edits& edits, Random& random) const;
};

struct Transform {
  std::variant<RandomResizedCrop, Resize, CenterCrop, Pad, RandomCrop, RandomFlip, ColorJitter,
               RandomAdjust, GaussianBlur, RandAugment, TrivialAugmentWide, RandomApply,
               RandomChoice>
      kind;

  Result<> apply(Edits& edits, Random& random) const;
};

}  // namespace tuppence
