// The environment variables that a job's script starts with. docs/job-file.md lists them.
#pragma once

#include <string>

#include "job/assignment.h"
#include "net/loopback.h"

namespace tuppence {

/// Where the processes of all nodes meet.
struct Rendezvous {
  std::string master_address = kLoopback;
  Port master_port{};
  std::string interface;  ///< By which this node reaches the others. May be empty.
};

/// What the job finds before its own file has a say: what it inherited, on top of the agent's `own`
/// variables unless this is the submitter's machine.
Environment ground_environment(const Assignment& assignment,
                               const Environment& own = current_environment());

/// Of two that clash, the later wins: the ground's, our defaults, the job file's `env`, its
/// `params`, and what identifies the attempt.
Environment script_environment(const Assignment& assignment, const AttemptFolder& folder,
                               const Rendezvous& rendezvous,
                               const Environment& own = current_environment());

}  // namespace tuppence
