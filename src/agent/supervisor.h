// Runs one program until all of its processes are gone: passes their output to the journal,
// answers them, and stops them when there is a reason to.
#pragma once

#include <optional>
#include <vector>

#include "agent/group/role.h"
#include "agent/persister.h"
#include "agent/stop_policy.h"
#include "base/process.h"

namespace tuppence {

struct ScriptEnd {
  std::optional<int> exit_code;

  /// Is set if the stop reached the script. If the script ended first, its own status counts.
  std::optional<Stop> stop;
};

class Supervisor {
 public:
  /// `persister` is null during staging and set-up, and on every node but the first.
  Supervisor(Role& role, Persister* persister) : role_(role), persister_(persister) {}

  /// Its errors go to the journal, and so does its output unless `launch` takes that. Call it once.
  Result<ScriptEnd> run(Launch launch);

 private:
  Result<> supervise(pid_t shell);
  bool copy_output();
  bool reap(pid_t shell);
  StopMove make_move(const Stop& stop, Instant now);
  void terminate(Instant now);

  Role& role_;
  Persister* persister_;
  File output_;
  std::optional<int> exit_code_;
  Instant exited_at_;
  bool was_signalled_ = false;
  std::vector<pid_t> terminated_;
  Instant terminated_seen_at_;  ///< When one of them was last seen alive.
};

}  // namespace tuppence
