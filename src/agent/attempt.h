// One attempt from start to end: code, data, set-up, restore, run, save, upload.
#pragma once

#include "agent/courier_link.h"
#include "agent/journal_writer.h"
#include "job/assignment.h"

namespace tuppence {

/// Blocks until no process of the attempt is left. An error is the agent's own, not the script's.
Result<Ended> run_attempt(const AttemptFolder& folder, CourierLink& courier,
                          JournalWriter& journal);

}  // namespace tuppence
