// What an agent writes in its journal.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/clock.h"
#include "base/json_fwd.h"
#include "base/names.h"

namespace tuppence {

enum class Outcome : std::uint8_t { kSucceeded, kFailed, kPreempted, kLost, kCancelled, kTimedOut };
inline constexpr auto kOutcomeNames =
    names_of<Outcome>("succeeded", "failed", "preempted", "lost", "cancelled", "timed_out");
TUPPENCE_HAS_JSON(Outcome);

/// Set-up is done, and the job's own command has started.
struct Running {
  bool resumed = false;
};

/// Standard output and error, as they came.
struct Output {
  std::string bytes;
};

struct Metrics {
  std::int64_t step = 0;
  std::vector<std::pair<std::string, double>> values;
};

struct Progress {
  std::int64_t step = 0;
  std::optional<std::int64_t> total;
  std::optional<std::int64_t> global_batch;
};

struct Checkpointed {
  std::optional<Duration> cost;  ///< How long the script stood still for it, if it did.
};

/// The last record. By now no process of the attempt is alive.
struct Ended {
  Outcome outcome = Outcome::kLost;
  std::optional<int> exit_code;
  std::string reason;
};

/// The first record: the attempt has its machines, and its timeout runs from here.
struct Began {};

TUPPENCE_HAS_JSON(Began);
TUPPENCE_HAS_JSON(Running);
TUPPENCE_HAS_JSON(Metrics);
TUPPENCE_HAS_JSON(Progress);
TUPPENCE_HAS_JSON(Checkpointed);
TUPPENCE_HAS_JSON(Ended);

/// The place of each type is its number on disk: add new ones at the end.
using Event = std::variant<Running, Output, Metrics, Progress, Checkpointed, Ended, Began>;

struct Record {
  Time time;
  Event event;
};

}  // namespace tuppence
