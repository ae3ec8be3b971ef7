#include "agent/stored_copy.h"

#include <algorithm>
#include <map>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agent/job_files.h"
#include "base/folder.h"
#include "base/json.h"
#include "base/tasks.h"
#include "base/unicode.h"
#include "net/http.h"

namespace tuppence {

TUPPENCE_JSON_FIELDS(StoredEntry, path, target, key, bytes, checksums, executable, modified);
TUPPENCE_JSON_FIELDS(CopyIndex, entries);

namespace {

constexpr int kFormat = 1;
constexpr std::uint64_t kPieceBytes = 8 << 20;  // Part of the format.

std::size_t pieces_in(const StoredEntry& file) {
  return (file.bytes.count + kPieceBytes - 1) / kPieceBytes;
}

std::string room_for(const StoredEntry& file, std::size_t piece) {
  std::string room;
  room.resize(std::min(kPieceBytes, file.bytes.count - piece * kPieceBytes));
  return room;
}

/// S3 takes only UTF-8, and cannot list control characters.
std::string key_for(const std::string& copy, const std::string& path) {
  const bool is_plain =
      is_utf8(path) && std::ranges::none_of(path, [](unsigned char c) { return c < ' '; });
  return is_plain ? copy + "/" + path : copy + ".percent/" + percent_encode(path, "/");
}

Result<StoredEntry> describe(const fs::path& folder, const fs::path& path, const FileStamp& stamp) {
  StoredEntry entry{.path = percent_encode(path.native(), "/")};
  if (stamp.type == fs::file_type::symlink) {
    std::error_code error;
    entry.target = percent_encode(fs::read_symlink(folder / path, error).native(), "/");
    if (error) return os_error("read the link", (folder / path).native(), error.value());
  }
  if (stamp.type != fs::file_type::regular) return entry;

  const File file = TRY(File::open(folder / path, O_RDONLY));
  entry.bytes = {TRY(file.size())};
  entry.executable = ::access((folder / path).c_str(), X_OK) == 0;
  entry.modified = stamp.modified;
  for (std::size_t piece = 0; piece < pieces_in(entry); ++piece) {
    std::string bytes = room_for(entry, piece);
    TRY(file.read_at(piece * kPieceBytes, bytes));
    entry.checksums.push_back(checksum(bytes));
  }
  return entry;
}

Result<> begin_file(const Store& store, const StoredEntry& entry, const fs::path& path) {
  const auto object = TRY(store.find(entry.key));
  if (!object) return conflict("{} is missing", entry.key);
  if (object->size != entry.bytes) return conflict("{} has the wrong size", entry.key);
  TRY(File::open(path, O_WRONLY | O_CREAT | O_EXCL, entry.executable ? 0777 : 0666));
  return {};
}

Result<> download_piece(const Store& store, const StoredEntry& entry, std::size_t piece,
                        const fs::path& path) {
  std::string bytes = room_for(entry, piece);
  TRY(store.read(entry.key, piece * kPieceBytes, bytes, {}));
  if (checksum(bytes) != entry.checksums[piece]) {
    return conflict("{} does not match its checksum", entry.key);
  }
  const File file = TRY(File::open(path, O_WRONLY));
  if (::lseek(file.descriptor(), static_cast<off_t>(piece * kPieceBytes), SEEK_SET) < 0) {
    return os_error("write", path.native());
  }
  return file.write(bytes);
}

Result<> finish_entry(const StoredEntry& entry, const fs::path& path) {
  std::error_code error;
  if (!entry.target.empty()) fs::create_symlink(percent_decode(entry.target), path, error);
  if (!entry.key.empty()) {
    fs::last_write_time(path, std::chrono::file_clock::from_sys(entry.modified), error);
  }
  if (error) return os_error("write", path.native(), error.value());
  return {};
}

}  // namespace

Result<CopyIndex> upload_copy(Store& store, const std::string& key, const fs::path& folder,
                              const CopyIndex& earlier, const Permit& permit) {
  TRY(permit());
  std::map<std::string, const StoredEntry*> sent;
  for (const StoredEntry& entry : earlier.entries) {
    if (!entry.key.empty()) sent[entry.path] = &entry;
  }
  const FileStamps stamps = TRY(find_entries(resolve_path(folder), {"."}));
  const std::vector<FileStamps::value_type> found(stamps.begin(), stamps.end());
  if (found.empty()) return failure("{} is gone", folder.native());

  CopyIndex index{std::vector<StoredEntry>(found.size())};
  TRY(try_parallel_for(found.size(), kStoreCallsAtOnce, [&](std::size_t i) -> Result<> {
    const auto& [path, stamp] = found[i];
    StoredEntry& entry = index.entries[i] = TRY(describe(folder, path, stamp));
    if (stamp.type != fs::file_type::regular) return {};
    const auto before = sent.find(entry.path);
    const bool is_sent = before != sent.end() && before->second->checksums == entry.checksums;
    entry.key = is_sent ? before->second->key : key_for(key, path);
    return is_sent ? Result<>{} : store.put_file(entry.key, folder / path);
  }));
  TRY(permit());
  TRY(store.put(key + kIndexSuffix, encode_stored(index, kFormat)));
  return index;
}

Result<CopyIndex> read_copy_index(const Store& store, const std::string& key) {
  auto index = decode_stored<CopyIndex>(TRY(store.get(key + kIndexSuffix)), kFormat);
  if (!index) return conflict("{}{}: {}", key, kIndexSuffix, index.error().message);
  const auto is_sound = [](const StoredEntry& entry) {
    return stays_inside(percent_decode(entry.path)) && entry.checksums.size() == pieces_in(entry) &&
           (entry.key.empty() ? entry.checksums.empty() : stays_inside(entry.key));
  };
  if (!index->entries.empty() && std::ranges::all_of(index->entries, is_sound)) return index;
  return conflict("{}{} is not a valid index", key, kIndexSuffix);
}

Result<> download_copy(const Store& store, const std::string& key, const fs::path& folder) {
  const std::vector<StoredEntry> entries = TRY(read_copy_index(store, key)).entries;
  const auto path_of = [&](const StoredEntry& entry) {
    return folder / percent_decode(entry.path);
  };
  std::vector<std::pair<const StoredEntry*, std::size_t>> pieces;
  for (const StoredEntry& entry : entries) {
    const bool is_empty_folder = entry.key.empty() && entry.target.empty();
    TRY(make_folder(is_empty_folder ? path_of(entry) : path_of(entry).parent_path()));
    for (std::size_t piece = 0; piece < pieces_in(entry); ++piece)
      pieces.emplace_back(&entry, piece);
  }
  TRY(try_parallel_for(entries.size(), kStoreCallsAtOnce, [&](std::size_t i) {
    return entries[i].key.empty() ? Result<>{} : begin_file(store, entries[i], path_of(entries[i]));
  }));
  TRY(try_parallel_for(pieces.size(), kStoreCallsAtOnce, [&](std::size_t i) {
    const auto& [entry, piece] = pieces[i];
    return download_piece(store, *entry, piece, path_of(*entry));
  }));
  // Links come last, so that nothing can be written through one.
  for (const StoredEntry& entry : entries) TRY(finish_entry(entry, path_of(entry)));
  return {};
}

}  // namespace tuppence
