// Ports on this computer's loopback address.
#pragma once

#include <cstdint>
#include <string>

#include "base/error.h"

namespace tuppence {

using Port = std::uint16_t;

inline constexpr const char* kLoopback = "127.0.0.1";

/// A port that nobody is listening on at this moment.
Result<Port> free_port();

inline std::string loopback_url(Port port) { return fmt::format("http://{}:{}", kLoopback, port); }

}  // namespace tuppence
