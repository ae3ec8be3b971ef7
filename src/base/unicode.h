// Turns text files, as editors save them, into plain UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace tuppence {

bool is_utf8(std::string_view bytes);

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and makes every line end "\n".
/// An error starts with `name` and the line.
Result<std::string> decode_text(std::string_view bytes, std::string_view name);

}  // namespace tuppence
