// The release that this build belongs to.
#pragma once

#include <string_view>

namespace tuppence {

std::string_view version();

}  // namespace tuppence
