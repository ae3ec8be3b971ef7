#include "dataset/addition.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "dataset/pack.h"
#include "dataset/shard_scan.h"

namespace tuppence {
namespace {

std::uint64_t identity_of(const KeyEntry& entry) {
  return Random{checksum(entry.key), entry.fingerprint}.next();
}

}  // namespace

Result<Addition> store_addition(Store& store, Lease& lease, const PackNotes& notes,
                                const Manifest& base, const Edit& edit,
                                const PackOptions& options) {
  const auto source =
      TRY(open_source(*edit.add, {options.source.format, base.classes}, store.uri()));
  std::vector<std::uint64_t> known;
  TRY(scan_shards(store, base.shards, [&](const Shard& /*shard*/, const ShardRows& rows) {
    for (std::size_t row = 0; row < rows.keys.size(); ++row) {
      if (rows.labels[row] != kRemovedLabel &&
          !edit.remove.contains(key_of_path(rows.keys[row].key))) {
        known.push_back(identity_of(rows.keys[row]));
      }
    }
    return Result<>();
  }));
  std::ranges::sort(known);

  Addition addition{TRY(pack_source(*source, options, store, lease, notes, [&](auto& entry) {
    return std::ranges::binary_search(known, identity_of(entry));
  }))};
  auto& [written, facts, resumed, left_out] = addition.packed;
  if (written.shards.empty() && left_out == 0) return nothing_to_pack(*edit.add, facts.skipped);
  if (left_out > 0) {
    facts.warnings.push_back(count_of(left_out, "sample was", "samples were") +
                             " in the dataset already; to change a label, use --relabel");
  }
  for (const auto& [shard, labels, choices] : written.shards) {
    for (std::size_t row = 0; KeyEntry & entry : TRY(ShardReader(store).keys(shard))) {
      if (labels[choices[row++]] != Label(kRemovedLabel))
        addition.keys.insert(std::move(entry.key));
    }
  }
  return addition;
}

}  // namespace tuppence
