// Clears a fleet of the attempts that no job wants any more.
#pragma once

#include "control/job_table.h"
#include "provider/provider.h"

namespace tuppence {

/// An attempt that was given up is first killed and read to its end, and what it printed meanwhile
/// goes into its job's log. Nothing else is taken from it. Call this again until it is gone.
/// It may change the job in the database.
Result<> settle_stray(AttemptId id, Provider& provider, Database& database);

}  // namespace tuppence
