#include "agent/stop_policy.h"

namespace tuppence {

StopMove next_move(const StopFacts& facts) {
  const Duration grace = facts.order.grace;
  if (facts.elapsed >= grace || facts.has_checkpointed) return StopMove::kKill;
  if (facts.was_terminated || facts.script_was_told) return StopMove::kWait;

  // A script that is in a long step gets most of the grace period to ask again. One that has
  // stopped asking may still have a handler for SIGTERM.
  const bool may_yet_ask = facts.order.outcome == Outcome::kPreempted && facts.script_asks;
  if (may_yet_ask && facts.elapsed < grace * 4 / 5) return StopMove::kWait;

  // SIGTERM kills a script that has no handler on the spot, so let it finish the file first.
  if (facts.is_mid_write && facts.elapsed < grace / 2) return StopMove::kWait;
  return StopMove::kTerminate;
}

}  // namespace tuppence
