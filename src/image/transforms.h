// The transforms, each with the meaning of its namesake in torchvision and a file in transforms/.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "base/error.h"
#include "base/random.h"
#include "image/framing.h"

namespace tuppence {

/// Refuses an output size that is empty or absurd.
Result<> check_output_size(Size size);

struct RandomResizedCrop {
  Size size;
  std::array<double, 2> scale{0.08, 1.0};         ///< The crop's share of the area.
  std::array<double, 2> ratio{3.0 / 4, 4.0 / 3};  ///< Its width over its height.

  [[nodiscard]] Result<> check() const;
  void apply(Framing& framing, Random& random) const;
};

struct RandomHorizontalFlip {
  double p = 0.5;

  [[nodiscard]] Result<> check() const;
  void apply(Framing& framing, Random& random) const;
};

struct Resize {
  std::optional<Size> size;  ///< If absent, the shape is kept and these two set the size.
  int short_side = 0;
  std::optional<int> max_size;

  [[nodiscard]] Result<> check() const;
  void apply(Framing& framing, Random& random) const;
};

struct CenterCrop {
  Size size;

  [[nodiscard]] Result<> check() const;
  void apply(Framing& framing, Random& random) const;
};

/// Gives `(pixel / 255 - mean) / std`, as torchvision's ToTensor followed by its Normalize.
struct Normalize {
  std::array<float, kChannels> mean{};
  std::array<float, kChannels> std{};

  [[nodiscard]] Result<> check() const;

  /// Both are in the shape (3, height, width).
  void apply(std::span<const std::uint8_t> planes, float* out) const;
};

using Transform = std::variant<RandomResizedCrop, RandomHorizontalFlip, Resize, CenterCrop>;

/// All that is done to each picture.
struct Recipe {
  std::vector<Transform> transforms;
  std::optional<Normalize> normalize;
  bool exif_rotation = true;  ///< Whether a picture is first turned as its EXIF orientation says.

  /// Of one value of the output.
  [[nodiscard]] std::size_t value_bytes() const { return normalize ? sizeof(float) : 1; }
};

}  // namespace tuppence
