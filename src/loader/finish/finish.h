// A finish is what follows rendering: Normalize, erasing and mixing, and then the type and the
// layout of the values. Up to Normalize the values are whole levels from 0 to 255.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "base/names.h"
#include "loader/finish/erasing.h"
#include "loader/finish/mixing.h"

namespace tuppence {

/// Gives `(level / 255 - mean) / std`, as torchvision's ToTensor followed by its Normalize.
struct Normalize {
  std::array<float, kChannels> mean{};
  std::array<float, kChannels> std{1, 1, 1};

  [[nodiscard]] Result<> check() const;
};

enum class ValueType : std::uint8_t { kUint8, kFloat32, kFloat16, kBfloat16 };
inline constexpr auto kValueTypeNames =
    names_of<ValueType>("uint8", "float32", "float16", "bfloat16");

/// How a batch holds its pictures. The default is how they are rendered.
struct Layout {
  ValueType type = ValueType::kUint8;
  bool channels_last = false;  ///< (height, width, 3) in memory, and not (3, height, width).

  bool operator==(const Layout&) const = default;
  [[nodiscard]] std::size_t bytes_of(Size picture) const;
};

using FinishStep = std::variant<Normalize, RandomErasing, Mixing>;

struct Finish {
  std::vector<FinishStep> steps;  ///< With one Mixing at most, and a Normalize if type is a float.
  Layout layout;

  [[nodiscard]] bool is_empty() const { return steps.empty() && layout == Layout{}; }

  /// Null if there is none.
  template <class Step>
  [[nodiscard]] const Step* find() const {
    for (const FinishStep& step : steps) {
      if (const auto* found = std::get_if<Step>(&step)) return found;
    }
    return nullptr;
  }

  /// Gives up the layout, and the steps from Normalize on.
  Finish split_at_normalize();
};

}  // namespace tuppence
