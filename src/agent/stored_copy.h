// A folder's copy in a store: its files as plain objects under "KEY/", and an index, "KEY.json".
// The index is written last, so a copy that has one is whole. docs/formats.md has the layout.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "store/store.h"

namespace tuppence {

inline constexpr int kStoreCallsAtOnce = 8;  // Each may hold parts of a large file in memory.

/// A file if it has a key, a link if it has a target, and otherwise an empty folder.
struct StoredEntry {
  std::string path;  ///< This and the target are percent-encoded, since JSON holds only UTF-8.
  std::string target;
  std::string key;
  Bytes bytes;
  std::vector<std::uint64_t> checksums;  ///< One for each piece of the file.
  bool executable = false;
  Time modified;  ///< Scripts go by it to find their newest file.
};

struct CopyIndex {
  std::vector<StoredEntry> entries;
};

inline constexpr const char* kIndexSuffix = ".json";

/// Fails if a copy is not to be published.
using Permit = std::function<Result<>()>;

/// A file that `earlier` has with the same content is referred to, and not sent again. `permit` is
/// asked before the first file is written, and again before the index.
Result<CopyIndex> upload_copy(Store& store, const std::string& key, const fs::path& folder,
                              const CopyIndex& earlier, const Permit& permit);

/// These two give ErrorKind::kConflict if the store answers, but the copy is not as it was written.
Result<CopyIndex> read_copy_index(const Store& store, const std::string& key);
Result<> download_copy(const Store& store, const std::string& key, const fs::path& folder);

}  // namespace tuppence
