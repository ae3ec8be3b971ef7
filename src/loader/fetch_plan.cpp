#include "loader/fetch_plan.h"

#include <algorithm>

namespace tuppence {

void FetchPlan::expect(std::uint64_t sample, std::uint64_t bytes, bool is_held) {
  if (!is_held) {
    coming_.push_back({sample, expected_});
    unrequested_.emplace(sample, bytes);
  }
  expected_ += bytes;
  ++samples_expected_;
}

/// The horizon, but nearer at first if samples are small: going through all that lie before it
/// would put off the first batch by a third of a second.
std::uint64_t FetchPlan::sight() const {
  constexpr std::uint64_t kSamplesAtFirst = 40'000;
  constexpr std::uint64_t kGrowth = 8;
  if (samples_expected_ == 0) return limits_.horizon;
  return std::min(limits_.horizon,
                  expected_ / samples_expected_ * kSamplesAtFirst + kGrowth * used_);
}

std::optional<IndexRange> FetchPlan::next_request() {
  while (!coming_.empty() && !unrequested_.contains(coming_.front().sample)) coming_.pop_front();
  const std::uint64_t lead = limits_.lead * sight() / limits_.horizon;
  if (coming_.empty() || coming_.front().due > used_ + lead) return std::nullopt;

  constexpr std::uint64_t kRequestsToTriple = 64;
  const std::uint64_t enough =
      requested_ +
      std::clamp(requested_ / kRequestsToTriple, limits_.first_request, limits_.largest_request);
  const auto take = [&](std::uint64_t sample) {
    if (requested_ >= enough) return false;
    const auto found = unrequested_.extract(sample);
    if (found) requested_ += found.mapped();
    return !found.empty();
  };
  // Runs are used from front to back, so what follows comes before what precedes.
  IndexRange range{coming_.front().sample, coming_.front().sample};
  while (take(range.end)) ++range.end;
  while (range.begin > 0 && take(range.begin - 1)) --range.begin;
  return range;
}

}  // namespace tuppence
