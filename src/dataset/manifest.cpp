#include "dataset/manifest.h"

#include "base/json.h"

namespace tuppence {

TUPPENCE_JSON_FIELDS(ColumnRef, digest, bytes);
TUPPENCE_JSON_FIELDS(Shard, samples, key, image, label, entry_points);
TUPPENCE_JSON_FIELDS(Manifest, classes, shards);

constexpr int kManifestFormat = 1;

std::uint64_t Manifest::samples() const {
  std::uint64_t total = 0;
  for (const Shard& shard : shards) total += shard.samples;
  return total;
}

std::uint64_t Manifest::bytes() const {
  std::uint64_t total = 0;
  for (const auto& [samples, key, image, label, entry_points] : shards) {
    total += key.bytes + image.bytes + label.bytes + (entry_points ? entry_points->bytes : 0);
  }
  return total;
}

std::string encode_manifest(const Manifest& manifest) {
  return encode_stored(manifest, kManifestFormat);
}

Result<Manifest> decode_manifest(std::string_view text) {
  return decode_stored<Manifest>(text, kManifestFormat);
}

}  // namespace tuppence
