#include "dataset/write/packer.h"

#include <utility>

#include "dataset/shard_reader.h"
#include "dataset/sources/class_folders.h"
#include "dataset/write/check_items.h"

namespace tuppence {
namespace {

template <class T>
void append(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

class Packer {
 public:
  Packer(Source& source, const PackOptions& options, ShardWriter& writer, const PackNotes& notes)
      : source_(source), options_(options), writer_(writer), notes_(notes) {}

  /// Adopts the noted shards for as long as the source still matches them. Gives the items that it
  /// had to take from the source to find that it no longer does.
  Result<std::deque<SourceItem>> resume(std::vector<PackNote> noted) {
    std::deque<SourceItem> taken;
    for (PackNote& note : noted) {
      if (note.items.first < span_.first) continue;  // Of a try that was itself begun anew.
      if (note.items.first > span_.first || (options_.strict && !note.skipped.empty())) break;
      ItemSpan found = span_;
      while (found.count < note.items.count) {
        auto item = TRY(source_.next());
        if (!item) break;
        found.add(taken.emplace_back(*std::move(item)).stamp);
      }
      if (found != note.items) break;

      report(taken.back());
      taken.clear();
      span_ = found.following();
      packed_.resumed += note.packed.shard.rows;
      append(skipped_, note.skipped);
      writer_.adopt(std::move(note.packed), std::move(note.fields));
    }
    return taken;
  }

  Result<> take(const SourceItem& item, const Result<CheckedSample>& sample,
                const IsKnown& is_known) {
    span_.add(item.stamp);
    report(item);
    if (!sample && sample.error().kind == ErrorKind::kConflict) return sample.error().at(item.path);
    if (!sample && options_.strict) {
      return bad_input("{}: {}", item.path, sample.error().message)
          .with_remedy("Replace or remove it, or pack without --strict to skip it.");
    }
    if (!sample) {
      skipped_in_shard_.push_back({item.path, sample.error().message});
    } else if (is_known && is_known(sample->key)) {
      ++packed_.known;
    } else {
      TRY(at(item.path, writer_.add(*sample)));
    }
    return writer_.is_shard_full() ? end_shard() : Result<>();
  }

  Result<PackedSource> finish() && {
    packed_.written = TRY(writer_.finish());
    packed_.facts = source_.facts(packed_.written.labels());
    append(packed_.facts.skipped, skipped_);
    append(packed_.facts.skipped, skipped_in_shard_);
    return std::move(packed_);
  }

 private:
  Result<> end_shard() {
    append(skipped_, skipped_in_shard_);
    PackNote note{span_, {}, writer_.fields(), std::exchange(skipped_in_shard_, {})};
    span_ = span_.following();
    return writer_.end_shard(
        [&notes = notes_, note = std::move(note)](const PackedShard& packed) mutable {
          note.packed = packed;
          return notes.write(note);
        });
  }

  void report(const SourceItem& item) const {
    options_.on_progress(item.progress, source_.total_progress());
  }

  Source& source_;
  const PackOptions& options_;
  ShardWriter& writer_;
  const PackNotes& notes_;
  PackedSource packed_;
  ItemSpan span_;  ///< The items of the shard under way.
  std::vector<SkippedFile> skipped_;
  std::vector<SkippedFile> skipped_in_shard_;
};

/// Replaces provisional labels, and names the samples that turn out to have no class.
Result<> settle_labels(const Store& store, PackedSource& packed) {
  for (PackedShard& shard : packed.written.shards) {
    for (Label& label : shard.labels) {
      const auto meaning = packed.facts.meanings.find(label);
      if (meaning != packed.facts.meanings.end()) label = meaning->second;
    }
    if (std::ranges::count(shard.labels, Label(kRemovedLabel)) == 0) continue;
    const std::vector<KeyEntry> keys = TRY(ShardReader(store).keys(shard.shard));
    for (std::size_t row = 0; row < keys.size(); ++row) {
      if (shard.labels[shard.choices[row]] != Label(kRemovedLabel)) continue;
      packed.facts.skipped.push_back({keys[row].key, kOutsideClassFolders});
    }
  }
  return {};
}

}  // namespace

std::string PackOptions::identity() const {
  return shrinking ? fmt::format("\n{} {}", shrinking->max_side, shrinking->quality) : "";
}

Result<PackedSource> pack_source(Source& source, const PackOptions& options, Store& store,
                                 Lease& lease, const PackNotes& notes, const IsKnown& is_known) {
  std::vector<PackNote> noted = TRY(notes.read());
  if (!noted.empty()) {  // Only under the lease are their shards sure to stay.
    TRY(lease.hold());
    noted = TRY(notes.read());
  }
  ShardWriter writer(store, lease, options.shard_sizes);
  Packer packer(source, options, writer, notes);
  TRY(check_items(TRY(packer.resume(std::move(noted))), source, options.threads, options.shrinking,
                  [&](const SourceItem& item, const Result<CheckedSample>& sample) {
                    return packer.take(item, sample, is_known);
                  }));
  PackedSource packed = TRY(std::move(packer).finish());
  TRY(settle_labels(store, packed));
  append(packed.facts.warnings, packed.written.warnings());
  return packed;
}

}  // namespace tuppence
