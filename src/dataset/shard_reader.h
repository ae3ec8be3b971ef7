// Reads the parts of shards and checks them, by way of the node's disk cache if there is one.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "dataset/format/manifest.h"
#include "dataset/format/tables.h"
#include "store/disk_cache.h"

namespace tuppence {

struct Blocks {
  std::shared_ptr<const void> memory;
  std::vector<Result<std::string_view>> contents;  ///< Each has its own error if it is damaged.
};

/// Safe from any thread.
class ShardReader {
 public:
  /// Both must outlive it. `cache` may be null.
  explicit ShardReader(const Store& store, DiskCache* cache = nullptr)
      : store_(store), cache_(cache) {}

  [[nodiscard]] Result<std::string> object(const ObjectRef& ref,
                                           const std::stop_token& stop = {}) const;

  [[nodiscard]] Result<std::vector<std::int32_t>> labels(const Shard& shard,
                                                         const std::stop_token& stop = {}) const;
  [[nodiscard]] Result<std::vector<std::uint32_t>> offsets(const Shard& shard,
                                                           const std::stop_token& stop = {}) const;
  [[nodiscard]] Result<std::vector<KeyEntry>> keys(const Shard& shard) const;

  /// Gets blocks, which must be in order, with one read of all that lies from the first to the
  /// last.
  [[nodiscard]] Result<Blocks> blocks(const Shard& shard, std::span<const Extent> extents,
                                      const std::stop_token& stop) const;

  [[nodiscard]] Error damaged(const ObjectRef& ref) const;

  /// What has been read from the store, and how much of that the cache had no room for.
  [[nodiscard]] Bytes fetched() const { return {fetched_}; }
  [[nodiscard]] Bytes uncached() const { return {uncached_}; }

 private:
  template <class IsSound>
  Result<std::vector<bool>> read(const ObjectRef& ref, std::span<const Extent> extents,
                                 std::span<char> buffer, const std::stop_token& stop,
                                 const IsSound& is_sound) const;

  const Store& store_;
  DiskCache* cache_;
  mutable std::atomic<std::uint64_t> fetched_ = 0;
  mutable std::atomic<std::uint64_t> uncached_ = 0;
};

}  // namespace tuppence
