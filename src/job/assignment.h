// All that an agent is told, and the files through which it is told and answers.
#pragma once

#include <optional>
#include <string>

#include "base/file.h"
#include "base/host.h"
#include "job/job.h"

namespace tuppence {

struct Assignment {
  AttemptId attempt;
  JobSpec spec;
  Machine share;
  Environment inherited;  ///< From the submitter. Secrets are among them.

  std::string code_store;
  Digest snapshot;
  std::string results_folder;  ///< Outlives the attempt, and holds checkpoints and outputs.
  std::string place;           ///< Where those are also kept, if the job has a store.
  std::optional<int> last_attempt_to_checkpoint;

  std::optional<Duration> time_left;
  std::optional<Duration> profile_for;
  std::optional<Duration> checkpoint_cost;  ///< As an earlier attempt measured it.
};

/// An attempt's own folder on its node.
struct AttemptFolder {
  fs::path path;

  [[nodiscard]] fs::path assignment() const { return path / "assignment.json"; }
  [[nodiscard]] fs::path order() const { return path / "order.json"; }
  [[nodiscard]] fs::path journal() const { return path / "journal"; }
  [[nodiscard]] fs::path work() const { return path / "work"; }
  [[nodiscard]] fs::path data() const { return path / "data"; }
  [[nodiscard]] fs::path socket() const { return path / "agent.sock"; }

  /// Only the owner can read it.
  [[nodiscard]] Result<> write_assignment(const Assignment& content) const;
  [[nodiscard]] Result<Assignment> read_assignment() const;

  [[nodiscard]] Result<> write_order(const StopOrder& content) const;
  [[nodiscard]] Result<std::optional<StopOrder>> read_order() const;
};

/// Is set to AttemptFolder::socket() for every process of an attempt.
inline constexpr const char* kAgentSocketVariable = "TUPPENCE_AGENT_SOCKET";

/// The folder of a store in which each job has its place.
inline constexpr const char* kJobsInStore = "jobs";

// The folders of Assignment::results_folder and of the place. Each holds numbered folders, the
// newest last.
inline constexpr const char* kOutputsFolder = "outputs";
inline constexpr const char* kCheckpointsFolder = "checkpoints";
inline constexpr const char* kPersistFolder = "persist";

}  // namespace tuppence
