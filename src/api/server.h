// Puts the server together, and runs it.
#pragma once

#include "control/home.h"

namespace tuppence {

/// Blocks until it is told to stop. Jobs go on without it. Fails if this home has a server already.
Result<> run_server(const Home& home);

}  // namespace tuppence
