// Writes samples into shards, and publishes them as a version.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.h"
#include "dataset/manifest.h"
#include "dataset/versions.h"
#include "image/encoded_image.h"

namespace tuppence {

/// A shard ends after a sample that is picked by its key, not by a running total. Adding or
/// removing one file then changes only the shards near it, and the rest are shared with the version
/// before.
struct ShardSizes {
  Bytes least = megabytes(16);
  Bytes typical = megabytes(48);
  Bytes most = megabytes(160);
};

/// Until `publish`, nothing is visible to readers. The shards of an abandoned writer are whole, and
/// a later writer with the same samples finds them in place.
class DatasetWriter {
 public:
  explicit DatasetWriter(Store& store, ShardSizes sizes = {}) : store_(store), sizes_(sizes) {}

  Result<> add(std::string_view key, const EncodedImage& image, std::int32_t label);
  Result<Version> publish(std::vector<std::string> classes);

  [[nodiscard]] const Manifest& manifest() const { return manifest_; }

 private:
  [[nodiscard]] bool ends_shard(std::string_view key, std::size_t image_bytes) const;
  Result<ColumnRef> put(const std::string& column);
  Result<> finish_shard();

  Store& store_;
  ShardSizes sizes_;
  Manifest manifest_;
  BytesColumnWriter keys_;
  BytesColumnWriter images_;
  BytesColumnWriter entry_points_;
  std::vector<std::int32_t> labels_;
};

}  // namespace tuppence
