// All that the result of a job's `setup` is taken to depend on.
#pragma once

#include <vector>

#include "base/digest.h"
#include "job/assignment.h"

namespace tuppence {

struct SetupInputs {
  Digest key;
  std::vector<fs::path> outside;  ///< The paths that it names beyond the job's folder, in order.
};

/// `work` holds the snapshot, and nothing else yet.
Result<SetupInputs> inputs_of_setup(const Assignment& assignment, const fs::path& work,
                                    const Environment& environment);

}  // namespace tuppence
