// Notices a running attempt that has stopped getting anywhere. It goes by the server's clock, and
// is told the time.
#pragma once

#include <algorithm>
#include <optional>

#include "job/job.h"

namespace tuppence {

class StallWatch {
 public:
  explicit StallWatch(Time now) : last_sign_(now) {}

  /// A report of progress or, from a script that makes none, any output.
  void note_sign(Time now) {
    longest_gap_ = std::max(longest_gap_, now - last_sign_);
    last_sign_ = now;
  }

  /// The silence that it has outlasted, if it has. A script that has paused before, as for
  /// validation, gets longer.
  [[nodiscard]] std::optional<Duration> overdue_after(const Job& job, Time now) const {
    const Duration least = std::chrono::minutes(job.attempts.back().pace ? 2 : 30);
    const Duration limit = job.spec.stall_after.value_or(std::max(least, 3 * longest_gap_));
    return now - last_sign_ > limit ? std::optional(limit) : std::nullopt;
  }

 private:
  Time last_sign_;
  Duration longest_gap_{};
};

}  // namespace tuppence
