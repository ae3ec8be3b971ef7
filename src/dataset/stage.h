// Fills the node's disk cache with a dataset before it is needed.
#pragma once

#include "dataset/dataset.h"
#include "dataset/progress.h"

namespace tuppence {

struct Staged {
  Bytes fetched;
  bool is_complete = true;  ///< It is false if the cache had no room for all of it.
};

/// Fetches only what the cache lacks or has damaged. A local dataset needs nothing.
Result<Staged> stage_dataset(const Dataset& dataset, const ReportProgress& on_progress);

}  // namespace tuppence
