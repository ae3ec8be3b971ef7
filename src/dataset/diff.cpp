#include "dataset/diff.h"

#include <algorithm>
#include <map>
#include <utility>

#include "dataset/shard_scan.h"

namespace tuppence {
namespace {

class Differ {
 public:
  Differ(const Dataset& before, const Dataset& after) : before_(before), after_(after) {}

  Result<DatasetDiff> compare() && {
    const auto& old_classes = before_.manifest().classes;
    const auto [old_end, new_end] = std::ranges::mismatch(old_classes, after_.manifest().classes);
    const bool labels_agree =
        old_end == old_classes.end() || new_end == after_.manifest().classes.end();

    // Shards that share their data are compared row by row, so an edit needs little memory.
    std::multimap<Digest, const Shard*> unpaired;
    for (const Shard& shard : before_.manifest().shards)
      unpaired.emplace(shard.data.digest, &shard);
    std::vector<Shard> new_shards;
    std::vector<const Shard*> partners;
    for (const Shard& shard : after_.manifest().shards) {
      const auto node = unpaired.extract(shard.data.digest);
      if (node && labels_agree && node.mapped()->labels == shard.labels) continue;
      new_shards.push_back(shard);
      partners.push_back(node ? node.mapped() : nullptr);
    }
    std::vector<Shard> old_shards;
    old_shards.reserve(unpaired.size());
    for (const auto& [digest, shard] : unpaired) old_shards.push_back(*shard);

    TRY(scan_shards(before_.store(), old_shards,
                    [&](const Shard& /*shard*/, const ShardRows& rows) {
                      note_rows(rows.keys, rows.labels, {});
                      return Result<>();
                    }));
    auto partner = partners.begin();
    TRY(scan_shards(
        after_.store(), new_shards, [&](const Shard& /*shard*/, const ShardRows& rows) -> Result<> {
          const Shard* old = *partner++;
          note_rows(rows.keys, old != nullptr ? TRY(before_.reader().labels(*old)) : Labels{},
                    rows.labels);
          return {};
        }));
    match_by_key();
    return std::move(diff_);
  }

 private:
  using Labels = std::vector<std::int32_t>;

  struct Entry {
    std::uint64_t fingerprint = 0;
    std::int32_t label = 0;
  };

  /// A side that lacks the shard has no labels.
  void note_rows(const std::vector<KeyEntry>& keys, const Labels& before, const Labels& after) {
    for (std::size_t row = 0; row < keys.size(); ++row) {
      const auto& [key, fingerprint] = keys[row];
      const std::int32_t from = before.empty() ? kRemovedLabel : before[row];
      const std::int32_t to = after.empty() ? kRemovedLabel : after[row];
      if (from != kRemovedLabel && to != kRemovedLabel) {
        compare_labels(key, from, to);
      } else if (from != kRemovedLabel) {
        gone_.emplace(key, Entry{fingerprint, from});
      } else if (to != kRemovedLabel) {
        come_.emplace(key, Entry{fingerprint, to});
      }
    }
  }

  void match_by_key() {
    for (const auto& [key, now] : come_) {
      const auto old = gone_.lower_bound(key);
      if (old == gone_.end() || old->first != key) {
        diff_.added.push_back(key);
        continue;
      }
      if (old->second.fingerprint != now.fingerprint) diff_.changed.push_back(key);
      compare_labels(key, old->second.label, now.label);
      gone_.erase(old);
    }
    for (const auto& [key, entry] : gone_) diff_.removed.push_back(key);
    std::ranges::sort(diff_.relabelled, {}, &Relabelling::key);
  }

  void compare_labels(const std::string& key, std::int32_t from, std::int32_t to) {
    const auto name = [](const Dataset& dataset, std::int32_t label) {
      const auto& classes = dataset.manifest().classes;
      return label >= 0 && label < std::ssize(classes) ? std::optional(classes[label])
                                                       : std::nullopt;
    };
    Relabelling change{.from = name(before_, from), .to = name(after_, to)};
    if (change.from != change.to) diff_.relabelled.emplace_back(std::move(change)).key = key;
  }

  const Dataset& before_;
  const Dataset& after_;
  std::multimap<std::string, Entry> gone_;
  std::multimap<std::string, Entry> come_;
  DatasetDiff diff_;
};

}  // namespace

Result<DatasetDiff> diff_datasets(const Dataset& before, const Dataset& after) {
  return Differ(before, after).compare();
}

}  // namespace tuppence
