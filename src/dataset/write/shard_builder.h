// Puts one shard's data together in memory.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "dataset/format/manifest.h"
#include "dataset/write/sample.h"

namespace tuppence {

/// A shard ends after a sample that is picked by its key, not by a running total. Adding or
/// removing one file then changes only the shards near it, and the rest are shared with the version
/// before.
struct ShardSizes {
  Bytes least = megabytes(16);
  Bytes typical = megabytes(48);
  Bytes most = megabytes(160);

  /// A smaller record counts as this much, which keeps a shard's tables small.
  Bytes least_record{12'000};
};

/// A shard whose labels have no numbers yet, and so no object.
struct PackedShard {
  Shard shard;
  std::vector<Label> labels;           ///< Each once.
  std::vector<std::uint32_t> choices;  ///< For each row, a place in `labels`.
};

class ShardBuilder {
 public:
  explicit ShardBuilder(ShardSizes sizes) : sizes_(sizes) {}

  void add(const CheckedSample& sample);

  [[nodiscard]] bool is_empty() const { return keys_.empty(); }
  [[nodiscard]] bool is_full() const { return is_full_; }

  /// Gives the data object, and fills in `packed`.
  std::string finish(PackedShard& packed) &&;

 private:
  void add_block(std::string_view content);

  ShardSizes sizes_;
  Bytes weight_;
  bool is_full_ = false;
  std::string data_;
  std::vector<std::uint32_t> offsets_{0};
  std::vector<KeyEntry> keys_;
  std::map<Label, std::uint32_t> places_;
  PackedShard packed_;
};

}  // namespace tuppence
