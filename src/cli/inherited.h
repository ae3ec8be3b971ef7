// Which of the submitter's environment variables a job gets.
#pragma once

#include "base/host.h"
#include "control/home.h"
#include "job/job_file.h"
#include "provider/fleet_kind.h"

namespace tuppence {

/// Those that find programs, packages, the network and stores, and the job's secrets. The rest are
/// left behind, so that a job does not depend on something that nobody wrote down.
Result<Environment> inherited_environment(const JobFile& job, const Environment& submitter);

/// What the server needs of the user's variables to reach a fleet of this kind.
Environment fleet_environment(const FleetKind& kind, const Home& home, Environment user);

}  // namespace tuppence
