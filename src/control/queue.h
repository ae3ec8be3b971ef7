// Decides which waiting jobs start on a machine. A function of its inputs alone.
#pragma once

#include <string>
#include <vector>

#include "job/job.h"

namespace tuppence {

struct Placement {
  JobId job;
  Result<Machine> share;  ///< An error's message is what the job waits for.
};

/// `jobs` are all that are not over, oldest first; the result has each that is not live. They start
/// in that order. A later one may pass one that waits only if it takes nothing that the earlier one
/// is waiting for, so large jobs are not starved by small ones.
std::vector<Placement> place_jobs(const Machine& machine, const std::vector<const Job*>& jobs);

}  // namespace tuppence
