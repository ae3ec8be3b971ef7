#include "dataset/verify.h"

#include <optional>
#include <utility>

#include "base/tasks.h"
#include "dataset/shard_scan.h"
#include "store/content.h"

namespace tuppence {
namespace {

Result<std::optional<Damage>> check_object(const Store& store, const ObjectRef& ref) {
  const std::string key = content_key(ref.digest);
  const auto content = store.get(key);
  if (!content && content.error().kind == ErrorKind::kNotFound) return Damage{key, "it is missing"};
  if (!content) return content.error();
  if (content->size() < ref.bytes) return Damage{key, "it is cut short"};
  if (Digest::of(*content) != ref.digest) return Damage{key, "it is damaged"};
  return std::nullopt;
}

Result<std::vector<std::string>> lost_samples(const Store& store, const Shard& shard) {
  const ShardReader reader(store);
  const std::vector<KeyEntry> keys = TRY(reader.keys(shard));
  const std::vector<std::int32_t> labels = TRY(reader.labels(shard));
  const std::vector<std::uint32_t> offsets = TRY(reader.offsets(shard));
  std::vector<Extent> extents(shard.rows);
  for (std::size_t row = 0; row < shard.rows; ++row) {
    extents[row] = {offsets[row], offsets[row + 1] - offsets[row]};
  }
  const Blocks found = TRY(reader.blocks(shard, extents, {}));
  std::vector<std::string> lost;
  for (std::size_t row = 0; row < shard.rows; ++row) {
    if (!found.contents[row] && labels[row] != kRemovedLabel) lost.push_back(keys[row].key);
  }
  return lost;
}

}  // namespace

Result<std::vector<Damage>> verify_version(const Store& store, const Version& version,
                                           const ReportProgress& on_progress) {
  if (auto damage = TRY(check_object(store, version.manifest)))
    return std::vector{*std::move(damage)};
  const Manifest manifest = TRY(read_manifest(store, version));
  const std::vector<ObjectRef> objects = manifest.objects();

  constexpr std::size_t kObjectsAtOnce = 12;  // About half are small.
  std::vector<Damage> found;
  std::size_t done = 0;
  TRY(make_ahead(
      objects.size(), kObjectsAtOnce,
      [&](std::size_t i) { return check_object(store, objects[i]); },
      [&](std::optional<Damage> damage) {
        const ObjectRef& object = objects[done++];
        on_progress(done, objects.size());
        if (!damage) return Result<>();
        const auto shard = std::ranges::find(manifest.shards, object, &Shard::data);
        if (shard != manifest.shards.end()) {
          damage->samples = lost_samples(store, *shard).value_or(std::vector<std::string>{});
        }
        found.push_back(*std::move(damage));
        return Result<>();
      }));
  return found;
}

}  // namespace tuppence
