// Stores the samples of a source as shards, going on from where an earlier try left off.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "dataset/progress.h"
#include "dataset/sources/open_source.h"
#include "dataset/write/pack_notes.h"
#include "dataset/write/shard_writer.h"

namespace tuppence {

struct PackOptions {
  SourceOptions source;
  int threads = 1;
  bool strict = false;  ///< Fail at a sample that cannot be read, instead of skipping it.
  std::optional<Shrinking> shrinking;
  ShardSizes shard_sizes;
  ReportProgress on_progress = report_nothing;

  /// For PackNotes: what in these options changes the shards.
  [[nodiscard]] std::string identity() const;
};

/// A source whose data is in the store, and whose classes have no numbers yet.
struct PackedSource {
  WrittenShards written;
  SourceFacts facts;
  std::uint64_t resumed = 0;  ///< The samples that an earlier try had stored.
  std::uint64_t known = 0;    ///< Those that were left out as being in the dataset already.
};

using IsKnown = std::function<bool(const KeyEntry&)>;

/// The shards depend neither on the number of threads nor on any interruption.
Result<PackedSource> pack_source(Source& source, const PackOptions& options, Store& store,
                                 Lease& lease, const PackNotes& notes,
                                 const IsKnown& is_known = {});

}  // namespace tuppence
