// What an interrupted pack goes on from. A note is stored after each shard, and says which items
// of the source it was made of. The notes of a pack are removed when it has published.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "dataset/write/publish.h"
#include "dataset/write/shard_builder.h"

namespace tuppence {

inline constexpr const char* kPackNotesFolder = "packs";

/// A stretch of a source's items, those that were skipped included.
struct ItemSpan {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  std::uint64_t stamp = 0;  ///< Changes if any of them does.

  void add(std::uint64_t item_stamp) {
    ++count;
    stamp = Random{stamp, item_stamp}.next();
  }
  [[nodiscard]] ItemSpan following() const { return {.first = first + count}; }
  bool operator==(const ItemSpan&) const = default;
};

struct PackNote {
  ItemSpan items;
  PackedShard packed;
  DataFields fields;  ///< Of this shard and all before it.
  std::vector<SkippedFile> skipped;
};

/// The notes of one source in one store.
class PackNotes {
 public:
  /// `identity` must differ between packs that would make different shards of the same items.
  PackNotes(Store& store, std::string_view identity);

  /// In the order of the source, without those whose shard is gone.
  [[nodiscard]] Result<std::vector<PackNote>> read() const;
  [[nodiscard]] Result<> write(const PackNote& note) const;
  [[nodiscard]] Result<> remove() const;

 private:
  Store& store_;
  std::string folder_;
};

Result<PackNote> read_pack_note(const Store& store, const std::string& key);

}  // namespace tuppence
