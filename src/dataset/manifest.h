// A dataset version: its classes and its shards. The digest of its encoding is the version's
// identity, so it holds nothing, such as a time, that could differ between two packs of one folder.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dataset/column.h"

namespace tuppence {

struct Shard {
  std::uint32_t samples = 0;
  ColumnRef key;
  ColumnRef image;
  ColumnRef label;
  std::optional<ColumnRef> entry_points;  ///< Absent if no picture has any.
};

struct Manifest {
  std::vector<std::string> classes;  ///< A label is a place in this list.
  std::vector<Shard> shards;

  [[nodiscard]] std::uint64_t samples() const;
  [[nodiscard]] std::uint64_t bytes() const;
};

std::string encode_manifest(const Manifest& manifest);
Result<Manifest> decode_manifest(std::string_view text);

}  // namespace tuppence
