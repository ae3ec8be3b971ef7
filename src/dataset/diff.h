// What differs between two versions, by key. It reads their tables, and no picture.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dataset/dataset.h"

namespace tuppence {

struct Relabelling {
  std::string key;
  std::optional<std::string> from;
  std::optional<std::string> to;
};

/// Each list is sorted by key.
struct DatasetDiff {
  std::vector<std::string> added;
  std::vector<std::string> removed;
  std::vector<std::string> changed;  ///< In content.
  std::vector<Relabelling> relabelled;
};

/// Labels are compared by their classes' names. Splits are not looked at.
Result<DatasetDiff> diff_datasets(const Dataset& before, const Dataset& after);

}  // namespace tuppence
