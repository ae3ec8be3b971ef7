// Why a Slurm job has ended, without accounting: from squeue while that remembers it, which is for
// five minutes by default, and from what Slurm wrote into the job's output.
#pragma once

#include <optional>
#include <string>

#include "job/records.h"

namespace tuppence {

struct SlurmJob {
  std::string id;     ///< This and all but `output` are empty once Slurm has forgotten the job.
  std::string state;  ///< "RUNNING".
  bool is_preempted = false;
  std::string nodes;   ///< "n[1-2]".
  std::string reason;  ///< "Resources".
  std::string output;  ///< Its last lines. They are Slurm's and the batch script's, not the user's.
};

/// Nothing if the agent knows best.
std::optional<Ended> ending_of(const SlurmJob& job);

}  // namespace tuppence
