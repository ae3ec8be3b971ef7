// Base64 with padding, as in RFC 4648.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace tuppence {

std::string to_base64(std::string_view bytes);

/// Passes over white space.
Result<std::string> from_base64(std::string_view text);

}  // namespace tuppence
