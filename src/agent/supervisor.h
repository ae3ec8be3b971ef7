// Runs one program until all of its processes are gone: passes their output to the journal,
// answers them, and stops them when there is a reason to.
#pragma once

#include <optional>
#include <vector>

#include "agent/courier_link.h"
#include "agent/persister.h"
#include "agent/script_link.h"
#include "agent/stop_policy.h"
#include "agent/stop_reasons.h"
#include "base/process.h"

namespace tuppence {

struct ScriptEnd {
  std::optional<int> exit_code;

  /// Is set if the stop reached the script. If the script ended first, its own status counts.
  std::optional<Stop> stop;

  /// When the machine goes, if there has been a notice.
  std::optional<Instant> deadline;
};

/// The parts of the agent that last for the whole attempt.
struct AgentParts {
  JournalWriter& journal;
  ScriptLink& link;
  CourierLink& courier;
  const StopReasons& stop_reasons;
};

class Supervisor {
 public:
  /// `persister` is null during staging and set-up.
  Supervisor(AgentParts parts, Persister* persister) : parts_(parts), persister_(persister) {}

  /// Its errors go to the journal, and so does its output unless `launch` takes that. Call it once.
  Result<ScriptEnd> run(Launch launch);

 private:
  Result<> supervise(pid_t shell);
  void wait_for_events() const;
  bool copy_output();
  bool reap(pid_t shell);
  void heed(const Stop& stop, Instant now);
  [[nodiscard]] StopFacts stop_facts(const Stop& stop, Instant now) const;
  StopMove make_move(const Stop& stop, Instant now);
  void terminate(Instant now);

  AgentParts parts_;
  Persister* persister_;
  File output_;
  Instant started_ = steady_time();
  std::optional<int> exit_code_;
  Instant exited_at_;
  std::optional<Stop> stop_;
  Instant stop_since_;
  bool was_signalled_ = false;
  std::vector<pid_t> terminated_;
  Instant terminated_seen_at_;  ///< When one of them was last seen alive.
};

}  // namespace tuppence
