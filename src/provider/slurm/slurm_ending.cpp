#include "provider/slurm/slurm_ending.h"

#include <algorithm>

#include "base/text.h"
#include "provider/slurm/batch_job.h"

namespace tuppence {
namespace {

/// That of timeout(1). It tells the job's state machine that the same would happen again.
constexpr int kOutOfTime = 124;

bool says(const SlurmJob& job, std::string_view words) {
  return to_lower(job.output).find(to_lower(words)) != std::string::npos;
}

bool ran_out_of_memory(const SlurmJob& job) {
  return job.state == "OUT_OF_MEMORY" || says(job, "oom-kill") || says(job, "oom_kill") ||
         says(job, "exceeded memory limit") || says(job, "exceeded job memory limit");
}

/// COMPLETING hides the state that it leads to. "CANCELLED" alone is also written for a SIGTERM.
bool was_cancelled(const SlurmJob& job) {
  if (job.state != "COMPLETING" && !job.state.empty()) return job.state == "CANCELLED";
  return says(job, "*** JOB ") && says(job, " CANCELLED AT ") && says(job, "job step aborted");
}

std::string on_nodes(const SlurmJob& job) { return job.nodes.empty() ? "" : " on " + job.nodes; }

std::string failure_to_start(const SlurmJob& job) {
  std::vector<std::string_view> lines = split(trim(job.output), '\n');
  std::erase(lines, kAgentNeverStarted);
  std::erase(lines, kScriptIsOver);
  if (!job.output.empty()) {
    return fmt::format("Slurm could not start the agent{}: {}", on_nodes(job), join(lines, "; "));
  }
  return fmt::format(
      "Slurm job {} failed{} ({}) and wrote no output, so the fleet's folder is probably not "
      "shared with the nodes; add the fleet again with a --folder that is",
      job.id, on_nodes(job), job.reason);
}

}  // namespace

std::optional<Ended> ending_of(const SlurmJob& job) {
  Ended out_of_time{Outcome::kPreempted, kOutOfTime, "Slurm's time limit was reached"};
  // One that leaves late in its GraceTime has the state TIMEOUT, so this comes first.
  if (job.is_preempted || job.state == "PREEMPTED" || says(job, "due to preemption")) {
    return Ended{Outcome::kPreempted, std::nullopt, "preempted by Slurm"};
  }
  if (job.state == "NODE_FAIL" || job.state == "BOOT_FAIL" || says(job, "due to node failure")) {
    return Ended{Outcome::kLost, std::nullopt, "Slurm reports a node failure" + on_nodes(job)};
  }
  if (job.state == "TIMEOUT" || says(job, "due to time limit")) return out_of_time;
  if (ran_out_of_memory(job)) {
    return Ended{Outcome::kFailed, 137,
                 "Slurm reports that it ran out of memory; ask for more with `memory`"};
  }
  if (was_cancelled(job)) {
    return Ended{Outcome::kCancelled, std::nullopt, "cancelled in Slurm, with scancel"};
  }
  if (says(job, kTimeIsNearlyUp)) return out_of_time;
  if (job.state == "DEADLINE") {
    return Ended{Outcome::kFailed, std::nullopt, "Slurm could not meet its --deadline"};
  }
  if (says(job, kAgentNeverStarted) || (job.state == "FAILED" && job.output.empty())) {
    return Ended{Outcome::kFailed, std::nullopt, failure_to_start(job)};
  }
  return std::nullopt;
}

}  // namespace tuppence
