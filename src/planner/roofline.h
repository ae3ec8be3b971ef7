// A rough estimate of a job's time on a machine that it has not run on. Half of a step is taken to
// wait on arithmetic and half on memory, and each half scales with the machine's peak rate.
#pragma once

#include <optional>

#include "catalog/catalog.h"
#include "planner/measurement.h"

namespace tuppence {

struct Slowdown {
  double factor = 1;       ///< Time there over time as measured.
  double uncertainty = 1;  ///< The truth may be this many times more, or less.
};

/// `target` is the part of the machine that the job would use. Empty if a GPU is not in the
/// catalog.
std::optional<Slowdown> roofline(const Measurement& measured, const Machine& target,
                                 const Catalog& catalog);

}  // namespace tuppence
