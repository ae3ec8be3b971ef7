#include "node/transfer.h"

#include <set>

#include "base/folder.h"
#include "base/random.h"

namespace tuppence {
namespace {

constexpr std::uint64_t kBytesPerTrip = 1 << 20;
constexpr std::size_t kFilesPerTrip = 512;

/// What `send_missing` may have to send again after a broken line.
constexpr Bytes kBytesPerLoad = megabytes(64);

std::string path_in(const DiskFolder& folder, const std::string& name) {
  return fs::path(folder.path) / name;
}

Result<> carry(const DiskFolder& from, const DiskFolder& to, const std::vector<FilePiece>& pieces) {
  const auto placed_in = [&](const DiskFolder& folder) {
    std::vector<FilePiece> placed = pieces;
    for (FilePiece& piece : placed) piece.path = path_in(folder, piece.path);
    return placed;
  };
  return to.disk.write(placed_in(to), TRY(from.disk.read(placed_in(from))));
}

Result<> copy_content(const DiskFolder& from, const DiskFolder& to,
                      const std::vector<DiskEntry>& entries) {
  std::vector<FilePiece> trip;
  std::uint64_t room = kBytesPerTrip;
  for (const DiskEntry& entry : entries) {
    if (entry.kind != DiskEntry::Kind::kFile) continue;
    std::uint64_t offset = 0;
    do {
      const std::uint64_t size = std::min(room, entry.size.count - offset);
      trip.push_back({entry.path, offset, size});
      offset += size;
      room -= size;
      if (room > 0 && trip.size() < kFilesPerTrip) continue;
      TRY(carry(from, to, std::exchange(trip, {})));
      room = kBytesPerTrip;
    } while (offset < entry.size.count);
  }
  return trip.empty() ? Result<>{} : carry(from, to, trip);
}

Result<> send_load(const DiskFolder& from, const DiskFolder& to,
                   const std::vector<DiskEntry>& files) {
  const DiskFolder draft{to.disk, path_in(to, "drafts/" + random_hex(16))};
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const DiskEntry& file : files) names.push_back(file.path);
  auto sent = copy_entries(from, draft, files).and_then([&] {
    return to.disk.move(draft.path, to.path, names);
  });
  ignore(to.disk.remove(draft.path));
  return sent;
}

}  // namespace

Result<> copy_entries(const DiskFolder& from, const DiskFolder& to,
                      const std::vector<DiskEntry>& entries) {
  for (const DiskEntry& entry : entries) {
    if (!stays_inside(entry.path)) return bad_input("'{}' leads out of its folder", entry.path);
  }
  TRY(copy_content(from, to, entries));
  return to.disk.finish(to.path, entries);
}

Result<> merge_folder(const DiskFolder& from, const DiskFolder& to) {
  return copy_entries(from, to, TRY(from.disk.describe(from.path)));
}

Result<> copy_shelved(const DiskFolder& from, const DiskFolder& to, const std::string& name) {
  if (TRY(to.disk.missing({path_in(to, name)})).empty()) return {};
  const DiskFolder drafts{to.disk, path_in(to, "drafts")};
  const DiskFolder draft{to.disk, path_in(drafts, name)};
  TRY(to.disk.remove(draft.path));
  auto copied = merge_folder({from.disk, path_in(from, name)}, draft).and_then([&] {
    return to.disk.move(drafts.path, to.path, {name});
  });
  if (!copied) ignore(to.disk.remove(draft.path));
  return copied;
}

Result<> send_missing(const DiskFolder& from, const DiskFolder& to,
                      const std::vector<DiskEntry>& files) {
  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const DiskEntry& file : files) paths.push_back(path_in(to, file.path));
  paths = TRY(to.disk.missing(paths));
  std::set<std::string> missing(paths.begin(), paths.end());

  std::vector<DiskEntry> load;
  Bytes size;
  for (const DiskEntry& file : files) {
    if (missing.erase(path_in(to, file.path)) == 0) continue;
    load.push_back(file);
    size += file.size;
    if (size < kBytesPerLoad && load.size() < kFilesPerTrip) continue;
    TRY(send_load(from, to, std::exchange(load, {})));
    size = {};
  }
  return load.empty() ? Result<>{} : send_load(from, to, load);
}

}  // namespace tuppence
