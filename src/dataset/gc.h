// Frees the objects that nothing needs: those of removed versions, and of packs that were given up.
#pragma once

#include <cstdint>

#include "store/store.h"

namespace tuppence {

/// For how long the shards of an interrupted pack are kept, so that it can resume.
inline constexpr Duration kUnfinishedPackLife = std::chrono::days(7);

struct GcOptions {
  bool dry_run = false;
  Duration keep_unfinished = kUnfinishedPackLife;
};

struct Collected {
  std::uint64_t objects = 0;
  Bytes bytes;
  Bytes kept_for_unfinished;

  /// A writer holds a lease, so nothing was looked at.
  bool is_busy = false;
};

/// Removes nothing unless it can read every version.
Result<Collected> collect_garbage(Store& store, const GcOptions& options);

}  // namespace tuppence
