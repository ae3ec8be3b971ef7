// How fast an attempt goes, from its reports of progress.
#pragma once

#include <cstdint>
#include <optional>

#include "base/clock.h"
#include "base/json_fwd.h"

namespace tuppence {

struct Pace {
  struct Mark {
    Time time;
    std::int64_t step = 0;
  };

  Mark first;
  std::optional<Mark> warm;  ///< The first report after the slow first steps.
  Mark last;

  static Pace starting_at(Mark mark) { return {.first = mark, .last = mark}; }

  /// A step that goes back starts the measurement again.
  void add(Mark mark);

  /// By the wall clock, so stalls, validation and checkpoints count. Empty until there are two
  /// reports.
  [[nodiscard]] std::optional<double> steps_per_second() const;
};

TUPPENCE_HAS_JSON(Pace);

}  // namespace tuppence
