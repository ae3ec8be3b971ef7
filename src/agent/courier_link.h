// The agent's end of its talk with the courier. For a job with no store, it does nothing.
#pragma once

#include <optional>
#include <string>

#include "agent/journal_writer.h"
#include "agent/stop_reasons.h"

namespace tuppence {

class CourierLink {
 public:
  /// Forks the courier, so call it in the guard.
  static Result<CourierLink> start(const Assignment& assignment);

  /// Copies the courier's remarks to the log. Call it often.
  void pass_on_notes(JournalWriter& journal);

  /// Blocks until the results folder has the newest checkpoint. Gives the stop, if one comes first.
  Result<std::optional<Stop>> await_restore(const StopReasons& stops, JournalWriter& journal);

  /// Blocks until the store has the newest checkpoint and the outputs, but not past `deadline` or
  /// the grace period of a stop. The job's timeout does not count, since its work is done.
  Result<> await_uploads(const StopReasons& stops, std::optional<Instant> deadline,
                         JournalWriter& journal);

 private:
  /// Waits a moment for news, and gives the outcome of the courier's task if that is done.
  std::optional<Result<>> wait_a_moment(JournalWriter& journal);

  std::optional<File> socket_;
  std::optional<Result<>> outcome_;
};

}  // namespace tuppence
