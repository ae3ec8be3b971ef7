// Reads all of a version from its store, past any cache, and checks every byte.
#pragma once

#include <string>
#include <vector>

#include "dataset/progress.h"
#include "dataset/versions.h"

namespace tuppence {

struct Damage {
  std::string object;  ///< Its key in the store.
  std::string problem;
  std::vector<std::string> samples;  ///< The keys of those that are lost, as far as is known.
};

/// Fails only if the store cannot be read at all.
Result<std::vector<Damage>> verify_version(const Store& store, const Version& version,
                                           const ReportProgress& on_progress);

}  // namespace tuppence
