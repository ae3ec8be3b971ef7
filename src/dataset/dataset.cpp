#include "dataset/dataset.h"

#include <algorithm>
#include <utility>

#include "store/content.h"

namespace tuppence {
namespace {

/// A failure is not remembered, so a later call tries again.
template <class T, class Open>
Result<const T*> open_once(std::mutex& mutex, std::optional<T>& column, const Open& open) {
  const std::scoped_lock lock(mutex);
  if (!column) column = TRY(open());
  return &*column;
}

}  // namespace

Result<std::shared_ptr<const Dataset>> Dataset::open(std::string_view uri) {
  const auto [location, wanted] = DatasetUri::parse(uri);
  auto store = TRY(open_store(location));
  Version version = TRY(find_version(*store, wanted));
  Manifest manifest = TRY(at(uri, decode_manifest(TRY(get_content(*store, version.manifest)))));
  return std::make_shared<const Dataset>(std::move(store), std::move(version), std::move(manifest));
}

Dataset::Dataset(std::unique_ptr<Store> store, Version version, Manifest manifest)
    : store_(std::move(store)),
      version_(std::move(version)),
      manifest_(std::move(manifest)),
      open_shards_(manifest_.shards.size()) {
  for (const Shard& shard : manifest_.shards) starts_.push_back(starts_.back() + shard.samples);
}

Result<std::string> Dataset::key(std::uint64_t index) const {
  const Place place = TRY(locate(index));
  std::string key;
  TRY(read_bytes(place, place.shard->key, place.open->keys, key));
  return key;
}

Result<std::int32_t> Dataset::label(std::uint64_t index) const {
  const Place place = TRY(locate(index));
  const auto* labels = TRY(open_once(place.open->mutex, place.open->labels, [&] {
    return read_int_column(*store_, place.shard->label, place.shard->samples);
  }));
  return (*labels)[place.row];
}

Result<> Dataset::read_image(std::uint64_t index, EncodedImage& image) const {
  const Place place = TRY(locate(index));
  image.entry_points.clear();
  if (const auto& ref = place.shard->entry_points) {
    TRY(read_bytes(place, *ref, place.open->entry_points, image.entry_points));
  }
  return read_bytes(place, place.shard->image, place.open->images, image.bytes);
}

Result<> Dataset::read_bytes(const Place& place, const ColumnRef& ref,
                             std::optional<BytesColumn>& column, std::string& value) const {
  const auto open = [&] { return BytesColumn::open(*store_, ref, place.shard->samples); };
  return TRY(open_once(place.open->mutex, column, open))->read(place.row, value);
}

Result<Dataset::Place> Dataset::locate(std::uint64_t index) const {
  if (index >= size()) return bad_input("there is no sample {} among {}", index, size());
  const std::size_t shard = std::ranges::upper_bound(starts_, index) - starts_.begin() - 1;
  return Place{&manifest_.shards[shard], &open_shards_[shard], index - starts_[shard]};
}

}  // namespace tuppence
