// A loader's options and state as JSON, which is how other languages pass them.
#pragma once

#include <string>
#include <string_view>

#include "loader/loader.h"

namespace tuppence {

/// Checks every value. The transforms are the list "image", each named by its "transform".
Result<LoaderOptions> parse_loader_options(std::string_view json);

std::string encode_loader_state(const LoaderState& state);
Result<LoaderState> decode_loader_state(std::string_view json);

}  // namespace tuppence
