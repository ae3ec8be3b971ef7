// What a loader hands over at each step.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "image/pixels.h"

namespace tuppence {

inline constexpr std::int64_t kFillerIndex = -1;

struct Batch {
  std::vector<std::int64_t> indices;
  std::vector<std::int64_t> labels;
  Size picture_size;
  std::shared_ptr<std::byte> pictures;  ///< In the shape (samples, 3, height, width).

  /// As they are stored: for each field that was asked for, one for each sample.
  std::vector<std::optional<std::string>> values;
};

}  // namespace tuppence
