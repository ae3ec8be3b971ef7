// Turns a script's metrics and progress into journal records.
#pragma once

#include <optional>

#include "agent/journal_writer.h"

namespace tuppence {

class ScriptReports {
 public:
  explicit ScriptReports(JournalWriter& journal) : journal_(journal) {}

  /// Without a step, it takes that of the last progress, or else the one after the last logged.
  /// `continued` says that these values are the rest of the last call's.
  void log(std::optional<std::int64_t> step, decltype(Metrics::values) values, bool continued);

  void progress(std::int64_t step, std::optional<std::int64_t> total, Instant now);
  void set_global_batch(std::int64_t size);

  [[nodiscard]] std::optional<Instant> first_progress() const { return first_progress_; }

 private:
  JournalWriter& journal_;
  std::int64_t logged_step_ = -1;
  Progress progress_;
  std::optional<Instant> first_progress_;
};

}  // namespace tuppence
