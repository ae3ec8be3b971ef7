// Reads the samples of one dataset version, in any order.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dataset/manifest.h"
#include "dataset/versions.h"
#include "image/encoded_image.h"

namespace tuppence {

/// Safe from any thread. Opening reads only the manifest; a shard's tables are read on first use.
class Dataset {
 public:
  static Result<std::shared_ptr<const Dataset>> open(std::string_view uri);

  Dataset(std::unique_ptr<Store> store, Version version, Manifest manifest);

  [[nodiscard]] std::string uri() const { return pinned_uri(*store_, version_); }
  [[nodiscard]] const Version& version() const { return version_; }
  [[nodiscard]] const Manifest& manifest() const { return manifest_; }
  [[nodiscard]] std::uint64_t size() const { return starts_.back(); }

  /// The sample's path inside the source.
  [[nodiscard]] Result<std::string> key(std::uint64_t index) const;
  [[nodiscard]] Result<std::int32_t> label(std::uint64_t index) const;

  /// Reuses the memory of `image`.
  [[nodiscard]] Result<> read_image(std::uint64_t index, EncodedImage& image) const;

 private:
  /// The columns of a shard that have been opened. Training never needs the keys.
  struct OpenShard {
    std::mutex mutex;
    std::optional<BytesColumn> keys;
    std::optional<BytesColumn> images;
    std::optional<BytesColumn> entry_points;
    std::optional<std::vector<std::int32_t>> labels;
  };

  struct Place {
    const Shard* shard;
    OpenShard* open;
    std::size_t row;
  };

  [[nodiscard]] Result<Place> locate(std::uint64_t index) const;
  [[nodiscard]] Result<> read_bytes(const Place& place, const ColumnRef& ref,
                                    std::optional<BytesColumn>& column, std::string& value) const;

  std::unique_ptr<Store> store_;
  Version version_;
  Manifest manifest_;
  std::vector<std::uint64_t> starts_{0};  ///< The first index of each shard, and then the size.
  mutable std::vector<OpenShard> open_shards_;
};

}  // namespace tuppence
