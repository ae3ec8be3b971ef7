// One attempt from start to end: code, set-up, restore, run, save.
#pragma once

#include "agent/journal_writer.h"
#include "job/assignment.h"

namespace tuppence {

/// Blocks until no process of the attempt is left. An error is the agent's own, not the script's.
Result<Ended> run_attempt(const AttemptFolder& folder, JournalWriter& journal);

}  // namespace tuppence
