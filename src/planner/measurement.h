// How fast a job ran on one machine: the evidence that a plan is made from.
#pragma once

#include <optional>

#include "job/job.h"

namespace tuppence {

struct Measurement {
  JobId id;            ///< The profile or the run that it comes from.
  Machine used;        ///< What the script could use.
  Duration startup{};  ///< Set-up, and the script until its first step.

  // A script that reported no progress has only `seconds`, and only if it ran to its end.
  std::optional<double> steps_per_s;
  std::optional<double> samples_per_s;
  std::optional<std::int64_t> total_steps;
  std::optional<Duration> seconds;  ///< For the whole job, start-up included.
};

TUPPENCE_HAS_JSON(Measurement);

/// Empty if the job shows nothing of its speed. `machine` is the one that it ran on.
std::optional<Measurement> measure(const Job& job, const Machine& machine);

/// How long the job would take, start-up apart. `work`, where it is given, overrides what the
/// script reported.
Result<Duration> working_time(const Measurement& measurement, const Work& work);

}  // namespace tuppence
