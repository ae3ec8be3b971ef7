#include "agent/script_reports.h"

#include <utility>

namespace tuppence {

void ScriptReports::log(std::optional<std::int64_t> step, decltype(Metrics::values) values,
                        bool continued) {
  if (!continued) logged_step_ = step.value_or(first_progress_ ? progress_.step : logged_step_ + 1);
  journal_.add(Metrics{logged_step_, std::move(values)});
}

void ScriptReports::progress(std::int64_t step, std::optional<std::int64_t> total, Instant now) {
  if (!first_progress_) first_progress_ = now;
  progress_.step = step;
  if (total) progress_.total = total;
  journal_.add(progress_);
}

void ScriptReports::set_global_batch(std::int64_t size) {
  // Progress counts the steps of the loader that was last started before it, not of a later one
  // for validation.
  if (!first_progress_) progress_.global_batch = size;
}

}  // namespace tuppence
