// Decides, moment by moment, how to end an attempt that has been told to stop.
#pragma once

#include <cstdint>
#include <vector>

#include "agent/script_facts.h"
#include "base/process_tree.h"
#include "job/job.h"

namespace tuppence {

struct StopFacts {
  StopOrder order;
  Duration elapsed{};  ///< Since the order came.
  ScriptFacts script;
  bool was_terminated = false;
};

enum class StopMove : std::uint8_t { kWait, kTerminate, kKill };

StopMove next_move(const StopFacts& facts);

/// Whom to send SIGTERM. A program with a handler needs its helpers while it saves: its own
/// children, such as a DataLoader's workers, and the `tee` that it prints to. They are spared until
/// it has gone.
std::vector<pid_t> sigterm_targets(const std::vector<ProcessFacts>& processes);

}  // namespace tuppence
