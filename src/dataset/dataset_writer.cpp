#include "dataset/dataset_writer.h"

#include <utility>

#include "store/content.h"

namespace tuppence {

Result<> DatasetWriter::add(std::string_view key, const EncodedImage& image, std::int32_t label) {
  keys_.add(key);
  images_.add(image.bytes);
  entry_points_.add(image.entry_points);
  labels_.push_back(label);
  if (ends_shard(key, image.bytes.size())) return finish_shard();
  return {};
}

Result<Version> DatasetWriter::publish(std::vector<std::string> classes) {
  if (!labels_.empty()) TRY(finish_shard());
  manifest_.classes = std::move(classes);
  return publish_version(store_, TRY(put_content(store_, encode_manifest(manifest_))));
}

bool DatasetWriter::ends_shard(std::string_view key, std::size_t image_bytes) const {
  const Bytes size{images_.value_bytes()};
  const bool picked = checksum(key) % (sizes_.typical.count - sizes_.least.count) < image_bytes;
  return size >= sizes_.most || (size >= sizes_.least && picked);
}

Result<ColumnRef> DatasetWriter::put(const std::string& column) {
  return ColumnRef{TRY(put_content(store_, column)), column.size()};
}

Result<> DatasetWriter::finish_shard() {
  Shard shard{.samples = static_cast<std::uint32_t>(labels_.size())};
  shard.image = TRY(put(images_.finish()));
  shard.key = TRY(put(keys_.finish()));
  shard.label = TRY(put(encode_int_column(std::exchange(labels_, {}))));
  if (entry_points_.value_bytes() > 0) shard.entry_points = TRY(put(entry_points_.finish()));
  entry_points_ = {};
  manifest_.shards.push_back(std::move(shard));
  return {};
}

}  // namespace tuppence
