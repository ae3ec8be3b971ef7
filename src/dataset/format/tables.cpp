#include "dataset/format/tables.h"

#include <algorithm>
#include <limits>

#include "dataset/format/varint.h"

namespace tuppence {

std::string encode_labels(std::span<const std::int32_t> labels) {
  std::string bytes;
  while (!labels.empty()) {
    const std::int32_t label = labels.front();
    const std::size_t run =
        std::ranges::find_if(labels, [&](auto other) { return other != label; }) - labels.begin();
    append_varint(bytes, (std::int64_t{label} - kRemovedLabel) << 1 | (run > 1 ? 1 : 0));
    if (run > 1) append_varint(bytes, run);
    labels = labels.subspan(run);
  }
  return bytes;
}

std::optional<std::vector<std::int32_t>> decode_labels(std::string_view bytes, std::size_t rows) {
  std::vector<std::int32_t> labels;
  labels.reserve(rows);
  WireReader reader(bytes);
  while (reader.has_more()) {
    const std::uint64_t code = reader.varint();
    const std::uint64_t run = code % 2 == 1 ? reader.varint() : 1;
    if (run > rows - labels.size() || code > std::numeric_limits<std::uint32_t>::max()) {
      return std::nullopt;
    }
    labels.insert(labels.end(), run, static_cast<std::int32_t>(code >> 1) + kRemovedLabel);
  }
  if (!reader.is_sound() || labels.size() != rows) return std::nullopt;
  return labels;
}

std::string encode_offsets(std::span<const std::uint32_t> offsets) {
  std::string bytes;
  for (std::size_t i = 1; i < offsets.size(); ++i)
    append_varint(bytes, offsets[i] - offsets[i - 1]);
  return bytes;
}

std::optional<std::vector<std::uint32_t>> decode_offsets(std::string_view bytes, std::size_t rows) {
  std::vector<std::uint32_t> offsets(rows + 1);
  WireReader reader(bytes);
  for (std::size_t row = 0; row < rows; ++row) {
    const std::uint64_t size = reader.varint();
    if (size > std::numeric_limits<std::uint32_t>::max() - offsets[row]) return std::nullopt;
    offsets[row + 1] = offsets[row] + size;
  }
  if (!reader.is_sound() || reader.has_more()) return std::nullopt;
  return offsets;
}

std::string encode_keys(std::span<const KeyEntry> entries) {
  std::string bytes;
  std::string_view before;
  for (const auto& [key, fingerprint] : entries) {
    const std::size_t shared = std::ranges::mismatch(before, key).in1 - before.begin();
    append_varint(bytes, shared);
    append_sized(bytes, std::string_view(key).substr(shared));
    append_number(bytes, fingerprint);
    before = key;
  }
  return bytes;
}

std::optional<std::vector<KeyEntry>> decode_keys(std::string_view bytes, std::size_t rows) {
  std::vector<KeyEntry> entries(rows);
  WireReader reader(bytes);
  std::string_view before;
  for (auto& [key, fingerprint] : entries) {
    key = before.substr(0, reader.varint());
    key += reader.sized();
    fingerprint = reader.number<std::uint64_t>();
    before = key;
  }
  if (!reader.is_sound() || reader.has_more()) return std::nullopt;
  return entries;
}

}  // namespace tuppence
