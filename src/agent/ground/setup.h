// A job's `setup`, which is skipped if the node remembers its result. docs/environments.md has the
// rules. It is a process of its own, so that the agent stays small and goes on heeding orders while
// gigabytes are copied or another job's setup is waited for.
#pragma once

#include "base/process.h"
#include "job/assignment.h"

namespace tuppence {

inline constexpr const char* kSetupCacheVariable = "TUPPENCE_SETUP_CACHE_DIR";

/// Within Assignment::node_folder, unless that variable names another.
inline constexpr const char* kSetupCacheFolder = "setups";

/// For a Supervisor. The process exits with the status of the script, or with 0 if it was skipped.
Launch setup_launch(const AttemptFolder& folder, const Environment& environment);

/// That process. Gives its exit status.
Result<int> run_setup(const AttemptFolder& folder);

}  // namespace tuppence
