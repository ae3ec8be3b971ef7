#include "agent/stop_policy.h"

#include <algorithm>
#include <set>

namespace tuppence {
namespace {

/// A shell runs its trap only after its command has ended, so it looks after nobody.
bool handles_sigterm(const ProcessFacts& process) {
  const std::string& name = process.name;
  const bool is_shell =
      name == "bash" || name == "sh" || name == "dash" || name == "zsh" || name.ends_with(".sh");
  return process.catches_sigterm && !is_shell;
}

}  // namespace

StopMove next_move(const StopFacts& facts) {
  const Duration grace = facts.order.grace;
  if (facts.elapsed >= grace || facts.script.has_checkpointed) return StopMove::kKill;
  if (facts.was_terminated || facts.script.was_told) return StopMove::kWait;

  // A script that is in a long step gets most of the grace period to ask again. One that has
  // stopped asking may still have a handler for SIGTERM.
  const bool may_yet_ask = facts.order.outcome == Outcome::kPreempted && facts.script.asks;
  if (may_yet_ask && facts.elapsed < grace * 4 / 5) return StopMove::kWait;

  // The node that failed first may be only a victim, so the culprit gets time to say what it was.
  if (facts.order.outcome == Outcome::kFailed && facts.elapsed < grace / 5) return StopMove::kWait;

  // SIGTERM kills a script that has no handler on the spot, so let it finish the file first.
  if (facts.script.is_mid_write && facts.elapsed < grace / 2) return StopMove::kWait;
  return StopMove::kTerminate;
}

std::vector<pid_t> sigterm_targets(const std::vector<ProcessFacts>& processes) {
  const bool has_handler = std::ranges::any_of(processes, handles_sigterm);
  std::set<pid_t> looking_after;
  std::vector<pid_t> targets;
  for (const ProcessFacts& process : processes) {
    const bool is_looked_after = looking_after.contains(process.parent);
    if (is_looked_after || handles_sigterm(process)) looking_after.insert(process.pid);
    const bool takes_output = has_handler && process.reads_a_pipe && !handles_sigterm(process);
    if (!is_looked_after && !takes_output) targets.push_back(process.pid);
  }
  return targets;
}

}  // namespace tuppence
