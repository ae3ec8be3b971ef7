#include "job/pace.h"

#include "base/json.h"

namespace tuppence {

TUPPENCE_JSON_FIELDS(StepMark, time, step);
TUPPENCE_JSON_FIELDS(Pace, first, warm, last);

namespace {

// Caches fill, kernels are chosen and memory is first touched within about this much.
constexpr Duration kWarmUpTime = std::chrono::seconds(1);
constexpr std::int64_t kWarmUpSteps = 2;

}  // namespace

void Pace::add(StepMark mark) {
  if (mark.step < last.step) *this = starting_at(mark);
  if (mark.step == last.step) return;
  last = mark;
  if (!warm && mark.time - first.time >= kWarmUpTime && mark.step - first.step >= kWarmUpSteps) {
    warm = mark;
  }
}

std::optional<double> Pace::steps_per_second() const {
  const bool has_warm_stretch = warm && last.time - warm->time >= kWarmUpTime / 2;
  const StepMark& from = has_warm_stretch ? *warm : first;
  if (last.step <= from.step || last.time <= from.time) return std::nullopt;
  return static_cast<double>(last.step - from.step) / to_seconds(last.time - from.time);
}

}  // namespace tuppence
