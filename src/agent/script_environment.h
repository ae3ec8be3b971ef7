// The environment variables that a job's script starts with. docs/job-file.md lists them.
#pragma once

#include "job/assignment.h"
#include "net/loopback.h"

namespace tuppence {

/// Of two that clash, the later wins: our defaults, the submitter's, the job file's `env`, its
/// `params`, and what identifies the attempt.
Environment script_environment(const Assignment& assignment, const AttemptFolder& folder,
                               Port master_port);

}  // namespace tuppence
