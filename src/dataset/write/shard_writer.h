// Turns a stream of samples into shards, and stores them in the background.
#pragma once

#include <deque>
#include <functional>
#include <future>
#include <optional>
#include <set>
#include <vector>

#include "dataset/lease.h"
#include "dataset/write/classes.h"
#include "dataset/write/shard_builder.h"

namespace tuppence {

struct WrittenShards {
  std::vector<PackedShard> shards;
  DataFields fields;

  std::uint64_t repeated_keys = 0;

  [[nodiscard]] std::set<Label> labels() const;

  /// Of what is allowed, but more often a mistake.
  [[nodiscard]] std::vector<std::string> warnings() const;
};

/// For one thread. Nothing is visible to readers until a version names it. After a failure to
/// store a shard, every call fails.
class ShardWriter {
 public:
  ShardWriter(Store& store, Lease& lease, ShardSizes sizes)
      : store_(store), lease_(lease), sizes_(sizes), builder_(sizes) {}

  /// Takes over a shard that is in the store already, with the fields of all samples so far.
  void adopt(PackedShard shard, DataFields fields);

  /// Fails, and changes nothing, if the sample's fields clash with those before.
  Result<> add(const CheckedSample& sample);

  [[nodiscard]] bool is_shard_full() const { return builder_.is_full(); }
  [[nodiscard]] const DataFields& fields() const { return *fields_; }

  /// Begins a new shard. Once the last is in the store, `then` is called on another thread.
  using WhenStored = std::function<Result<>(const PackedShard&)>;
  Result<> end_shard(WhenStored then = {});

  Result<WrittenShards> finish();

 private:
  Result<> wait_until_at_most(std::size_t under_way);

  Store& store_;
  Lease& lease_;
  ShardSizes sizes_;
  ShardBuilder builder_;
  std::optional<DataFields> fields_;
  std::vector<std::uint64_t> key_checksums_;
  std::vector<PackedShard> stored_;
  std::optional<Error> failure_;
  std::deque<std::future<Result<PackedShard>>> storing_;
};

/// Stores the table as the shard's own, and counts its samples.
Result<> store_labels(Store& store, std::span<const std::int32_t> labels, Shard& shard);

/// Stores the labels of each. A shard whose rows are all removed is left out.
Result<std::vector<Shard>> label_shards(Store& store, const std::vector<PackedShard>& shards,
                                        const Numbering& numbering);

}  // namespace tuppence
