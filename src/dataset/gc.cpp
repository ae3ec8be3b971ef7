#include "dataset/gc.h"

#include <map>
#include <set>

#include "base/tasks.h"
#include "dataset/lease.h"
#include "dataset/shard_scan.h"
#include "dataset/write/pack_notes.h"
#include "store/content.h"

namespace tuppence {
namespace {

Result<std::set<Digest>> needed_by_versions(const Store& store) {
  std::set<Digest> needed;
  for (const Version& version : TRY(list_versions(store))) {
    if (!needed.insert(version.manifest.digest).second) continue;
    const auto manifest = read_manifest(store, version);
    if (!manifest) {
      return manifest.error().with_remedy(
          "Nothing has been removed. To give that version up: tuppence data rm {}@v{}", store.uri(),
          version.number);
    }
    for (const ObjectRef& object : manifest->objects()) needed.insert(object.digest);
  }
  return needed;
}

struct UnfinishedPacks {
  std::set<Digest> needed;
  std::vector<ObjectInfo> expired_notes;
};

/// A pack is as old as its newest note.
Result<UnfinishedPacks> find_unfinished(const Store& store, Duration life) {
  const std::vector<ObjectInfo> notes = TRY(store.list(kPackNotesFolder));
  const auto pack_of = [](const ObjectInfo& note) { return fs::path(note.key).parent_path(); };
  std::map<fs::path, Time> newest;
  for (const ObjectInfo& note : notes) {
    newest[pack_of(note)] = std::max(newest[pack_of(note)], note.modified);
  }
  UnfinishedPacks packs;
  for (const ObjectInfo& object : notes) {
    const auto note = read_pack_note(store, object.key);
    if (!note && note.error().kind == ErrorKind::kFailed) return note.error();
    if (!note) continue;  // It is not ours, or no pack could use it.
    if (life > Duration::zero() && wall_time() - newest[pack_of(object)] < life) {
      packs.needed.insert(note->packed.shard.data.digest);
    } else {
      packs.expired_notes.push_back(object);
    }
  }
  return packs;
}

}  // namespace

Result<Collected> collect_garbage(Store& store, const GcOptions& options) {
  // Without a version, only a pack's traces show that the objects are a dataset's.
  if (TRY(list_versions(store)).empty() && TRY(store.list(kPackNotesFolder)).empty() &&
      TRY(store.list(kLeaseFolder)).empty()) {
    return no_dataset(store);
  }
  Lease lease(store, Lease::Holder::kCollector);
  if (!TRY(lease.try_hold())) return Collected{.is_busy = true};

  const std::set<Digest> needed = TRY(needed_by_versions(store));
  const UnfinishedPacks unfinished = TRY(find_unfinished(store, options.keep_unfinished));
  std::vector<ObjectInfo> garbage = unfinished.expired_notes;
  Collected collected;
  for (const ObjectInfo& object : TRY(store.list(kContentFolder))) {
    const auto digest = digest_in_key(object.key);
    if (!digest || needed.contains(*digest)) continue;
    if (unfinished.needed.contains(*digest)) {
      collected.kept_for_unfinished += object.size;
      continue;
    }
    garbage.push_back(object);
    ++collected.objects;
    collected.bytes += object.size;
  }
  if (options.dry_run) return collected;

  const auto while_held = [&](const auto& remove) -> Result<> {
    if (!lease.has_lapsed()) return remove();
    return failure("gc stood still for too long, and a writer may have begun")
        .with_remedy("Run it again.");
  };
  TRY(try_parallel_for(garbage.size(), store.useful_threads(), [&](std::size_t i) {
    return while_held([&] { return store.remove(garbage[i].key); });
  }));
  TRY(while_held([&] { return store.remove_drafts(kContentFolder); }));
  return collected;
}

}  // namespace tuppence
