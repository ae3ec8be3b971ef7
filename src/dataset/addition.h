// The samples that an edit adds. They are stored once, however often the edit has to be tried.
#pragma once

#include <string>
#include <unordered_set>

#include "dataset/edit.h"

namespace tuppence {

struct Addition {
  PackedSource packed;
  std::unordered_set<std::string> keys;
};

/// Leaves out those that `base` has already, with the same key and content.
Result<Addition> store_addition(Store& store, Lease& lease, const PackNotes& notes,
                                const Manifest& base, const Edit& edit, const PackOptions& options);

}  // namespace tuppence
