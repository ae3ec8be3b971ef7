#include "dataset/write/pack_notes.h"

#include "base/json.h"
#include "base/tasks.h"
#include "dataset/small_object.h"
#include "store/content.h"

template <>
struct nlohmann::adl_serializer<tuppence::Label> {
  static void to_json(json& out, const tuppence::Label& label) {
    std::visit([&](const auto& value) { out = value; }, label);
  }
  static void from_json(const json& in, tuppence::Label& label) {
    label = in.is_string() ? tuppence::Label(in.get<std::string>()) : in.get<std::int32_t>();
  }
};

namespace tuppence {

TUPPENCE_JSON_FIELDS(ItemSpan, first, count, stamp);
TUPPENCE_JSON_FIELDS(PackedShard, shard, labels, choices);
TUPPENCE_JSON_FIELDS(PackNote, items, packed, fields, skipped);

constexpr int kNoteFormat = 1;

Result<PackNote> read_pack_note(const Store& store, const std::string& key) {
  return read_small_object<PackNote>(store, key, kNoteFormat);
}

PackNotes::PackNotes(Store& store, std::string_view identity)
    : store_(store),
      folder_(fmt::format("{}/{}", kPackNotesFolder, Digest::of(identity).short_hex())) {}

Result<std::vector<PackNote>> PackNotes::read() const {
  const std::vector<ObjectInfo> objects = TRY(store_.list(folder_));
  std::vector<PackNote> notes(objects.size());
  TRY(try_parallel_for(objects.size(), store_.useful_threads(), [&](std::size_t i) -> Result<> {
    auto note = read_pack_note(store_, objects[i].key);  // Without it, the work is just done again.
    if (note && TRY(store_.has(content_key(note->packed.shard.data.digest)))) {
      notes[i] = *std::move(note);
    }
    return {};
  }));
  std::erase_if(notes, [](const PackNote& note) { return note.items.count == 0; });
  return notes;
}

Result<> PackNotes::write(const PackNote& note) const {
  return store_.put(fmt::format("{}/{:012}", folder_, note.items.first),
                    encode_stored(note, kNoteFormat));
}

Result<> PackNotes::remove() const {
  const std::vector<ObjectInfo> objects = TRY(store_.list(folder_));
  return try_parallel_for(objects.size(), store_.useful_threads(),
                          [&](std::size_t i) { return store_.remove(objects[i].key); });
}

}  // namespace tuppence
