// Runs an attempt in its image, on a machine that has Docker or Podman.
//
// The executable is static, so it is the container's first process whatever the image holds, and it
// does there all that an agent does. The agent outside holds the journal's lock, pulls the image,
// passes on notices, and writes the last record once the container is gone. Should it be killed,
// the one inside sees the lock go and ends, and the container removes itself.
#pragma once

#include "agent/journal_writer.h"
#include "job/assignment.h"

namespace tuppence {

/// Blocks until the container is gone.
Result<Ended> run_in_container(const Assignment& assignment, const AttemptFolder& folder,
                               JournalWriter& journal);

/// For the agent inside, in place of writing the last record.
Result<> hand_out_ending(const AttemptFolder& folder, const Ended& ending);

}  // namespace tuppence
