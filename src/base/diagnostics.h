// The server's and the agent's own log, for troubles that have no user waiting on them.
#pragma once

#include <string_view>

namespace tuppence {

/// Writes one line to standard error, after the time in UTC.
void log_event(std::string_view text);

}  // namespace tuppence
