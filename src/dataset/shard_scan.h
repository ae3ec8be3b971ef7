// Goes through the keys and labels of shards, straight from the store.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "dataset/shard_reader.h"
#include "dataset/versions.h"

namespace tuppence {

/// With an entry for every row, the removed ones too.
struct ShardRows {
  std::vector<KeyEntry> keys;
  std::vector<std::int32_t> labels;
};

Result<Manifest> read_manifest(const Store& store, const Version& version);

/// Calls `visit` for each in order, on this thread, while later ones are being read.
Result<> scan_shards(const Store& store, std::span<const Shard> shards,
                     const std::function<Result<>(const Shard&, ShardRows)>& visit);

}  // namespace tuppence
