// A view as JSON: the list of its transforms.
#pragma once

#include <cstdint>
#include <optional>

#include "base/json_fwd.h"
#include "loader/view.h"

namespace tuppence {

/// What all the views of a loader have in common.
struct ViewSettings {
  std::optional<ValueType> dtype;  ///< If absent, float32 after Normalize and otherwise uint8.
  bool channels_last = false;
  bool defers_normalize = false;
};

/// Checks every value. `number` is the view's place among the loader's.
Result<View> parse_view(const Json& transforms, const ViewSettings& settings, std::uint64_t number);

}  // namespace tuppence
