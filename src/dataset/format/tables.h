// A shard's three tables, each with one entry for every record. They are coded by hand, since a
// compression library's output changes with its release, and shards are named by their bytes.
// A decoder gives nothing unless the bytes hold exactly `rows` entries.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tuppence {

inline constexpr std::int32_t kNoLabel = -1;

/// The record is no sample of this version. Removing one so rewrites no data.
inline constexpr std::int32_t kRemovedLabel = -2;

std::string encode_labels(std::span<const std::int32_t> labels);
std::optional<std::vector<std::int32_t>> decode_labels(std::string_view bytes, std::size_t rows);

/// Where each record's block begins, and then where the last ends.
std::string encode_offsets(std::span<const std::uint32_t> offsets);
std::optional<std::vector<std::uint32_t>> decode_offsets(std::string_view bytes, std::size_t rows);

struct KeyEntry {
  std::string key;
  std::uint64_t fingerprint = 0;  ///< Of the record, so that a diff need not read it.
};

std::string encode_keys(std::span<const KeyEntry> entries);
std::optional<std::vector<KeyEntry>> decode_keys(std::string_view bytes, std::size_t rows);

}  // namespace tuppence
