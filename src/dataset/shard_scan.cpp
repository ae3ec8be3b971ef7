#include "dataset/shard_scan.h"

#include <utility>

#include "base/tasks.h"

namespace tuppence {

Result<Manifest> read_manifest(const Store& store, const Version& version) {
  return at(fmt::format("v{}", version.number),
            ShardReader(store).object(version.manifest).and_then(decode_manifest));
}

Result<> scan_shards(const Store& store, std::span<const Shard> shards,
                     const std::function<Result<>(const Shard&, ShardRows)>& visit) {
  const ShardReader reader(store);
  std::size_t visited = 0;
  return make_ahead(
      shards.size(), store.useful_threads(),
      [&](std::size_t i) -> Result<ShardRows> {
        std::vector<KeyEntry> keys = TRY(reader.keys(shards[i]));
        return ShardRows{std::move(keys), TRY(reader.labels(shards[i]))};
      },
      [&](ShardRows rows) { return visit(shards[visited++], std::move(rows)); });
}

}  // namespace tuppence
