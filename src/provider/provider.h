// The contract between the server and one fleet. The server keeps no state of its own about a
// machine, and may die between any two calls, so every call can be repeated without harm.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "job/assignment.h"

namespace tuppence {

enum class Presence : std::uint8_t {
  kUnknown,  ///< It was never launched, or has been terminated.
  kAlive,    ///< Its agent is running, so its journal may grow.
  kGone,     ///< Its agent has ended.
};

struct Observation {
  Presence presence = Presence::kUnknown;

  /// The journal from the offset that was asked for: all there is, or at least kLargestRecord.
  /// It was read after `presence` was found.
  std::string journal;
};

class Provider {
 public:
  virtual ~Provider() = default;

  [[nodiscard]] virtual std::string fleet() const = 0;
  [[nodiscard]] virtual Machine machine() const = 0;

  /// Starts an agent, unless this attempt has been launched before.
  virtual Result<> launch(const Assignment& assignment) = 0;

  virtual Result<Observation> observe(AttemptId attempt, std::uint64_t journal_offset) = 0;

  /// Passes the order to the agent, and does not wait.
  virtual Result<> order(AttemptId attempt, const StopOrder& order) = 0;

  /// Ends whatever is left of the attempt, and frees all that it holds, its journal included.
  virtual Result<> terminate(AttemptId attempt) = 0;

  /// Those that have been launched and not terminated.
  virtual Result<std::vector<AttemptId>> attempts() = 0;
};

}  // namespace tuppence
