// Makes a version from another by relabelling, removing and adding. It writes the new samples, and
// a table of labels for each shard that is touched; no stored picture is read or written again.
#pragma once

#include <optional>
#include <string>

#include "dataset/edit_lists.h"
#include "dataset/write/packer.h"

namespace tuppence {

struct Edit {
  KeyList relabel;
  KeyList remove;

  /// Any source. A sample replaces one with the same key, unless their content is the same.
  std::optional<std::string> add;
};

struct EditCounts {
  std::uint64_t relabelled = 0;
  std::uint64_t removed = 0;
  std::uint64_t added = 0;
  std::uint64_t replaced = 0;
};

struct Edited : Published {
  EditCounts counts;
};

/// If another writer publishes meanwhile, the edit is made again on top of that version. An edit of
/// a version that is not the latest to begin with is published aside. New classes come last, so
/// that no label changes its meaning.
Result<Edited> edit_dataset(std::string_view uri, const Edit& edit, const PackOptions& options);

}  // namespace tuppence
