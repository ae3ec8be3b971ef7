// How fast an attempt goes, from its reports of progress.
#pragma once

#include <cstdint>
#include <optional>

#include "base/clock.h"
#include "base/json_fwd.h"

namespace tuppence {

struct StepMark {
  Time time;
  std::int64_t step = 0;
};

struct Pace {
  StepMark first;
  std::optional<StepMark> warm;  ///< The first report after the slow first steps.
  StepMark last;

  static Pace starting_at(StepMark mark) { return {.first = mark, .last = mark}; }

  /// A step that goes back starts the measurement again.
  void add(StepMark mark);

  /// By the wall clock, so stalls, validation and checkpoints count. Empty until there are two
  /// reports.
  [[nodiscard]] std::optional<double> steps_per_second() const;
};

TUPPENCE_HAS_JSON(Pace);

}  // namespace tuppence
