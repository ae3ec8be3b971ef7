#include "agent/group/far_results.h"

#include <set>
#include <utility>

#include "agent/group/sockets.h"
#include "agent/shelf.h"
#include "base/text.h"
#include "node/far_disk.h"
#include "node/local_disk.h"
#include "node/transfer.h"

namespace tuppence {
namespace {

constexpr const char* kIncomingFolder = "incoming";

Result<std::set<std::string>> missing_in(const DiskFolder& folder,
                                         const std::vector<DiskEntry>& entries) {
  std::vector<std::string> paths;
  paths.reserve(entries.size());
  for (const DiskEntry& entry : entries) paths.push_back(fs::path(folder.path) / entry.path);
  std::set<std::string> missing;
  for (const std::string& path : TRY(folder.disk.missing(paths))) {
    missing.insert(fs::path(path).lexically_relative(folder.path));
  }
  return missing;
}

Result<> bring_whole(const DiskFolder& from, const DiskFolder& to,
                     const std::vector<DiskEntry>& files) {
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const DiskEntry& file : files) names.push_back(file.path);
  auto brought = copy_entries(from, {to.disk, kIncomingFolder}, files).and_then([&] {
    return to.disk.move(kIncomingFolder, to.path, names);
  });
  ignore(to.disk.remove(kIncomingFolder));
  return brought;
}

}  // namespace

FarResults::FarResults(const File& socket, fs::path own_results)
    : line_(std::make_unique<Line>(stream_of(socket))),
      theirs_(std::make_unique<FarDisk>(
          [this](const Json& head, std::string_view body) -> Result<Telegram> {
            if (stop_.stop_requested()) return failure("it is no longer connected");
            return TRY(line_->ask(head, body, until_stopped(stop_.get_token())));
          })),
      ours_(std::make_unique<LocalDisk>(std::move(own_results))) {}

FarResults::~FarResults() = default;

Result<> FarResults::make_folder(const fs::path& folder) { return theirs_->finish(folder, {}); }

Result<> FarResults::send(const fs::path& checkpoint) {
  if (contains(sent_, checkpoint)) return {};
  const fs::path shelf = checkpoint.parent_path();
  TRY(copy_shelved({*ours_, shelf}, {*theirs_, shelf}, checkpoint.filename()));
  sent_.push_back(checkpoint);
  for (; sent_.size() > Shelf::kKept; sent_.pop_front()) ignore(theirs_->remove(sent_.front()));
  return {};
}

Result<std::vector<std::string>> FarResults::fetch(const fs::path& folder) {
  std::vector<std::string> dropped;
  if (!TRY(theirs_->missing({folder})).empty()) return dropped;
  const std::vector<DiskEntry> entries = TRY(theirs_->describe(folder));
  const std::set<std::string> missing = TRY(missing_in({*ours_, folder}, entries));
  std::vector<DiskEntry> folders;
  std::vector<DiskEntry> files;
  for (const DiskEntry& entry : entries) {
    if (entry.kind == DiskEntry::Kind::kFolder) {
      folders.push_back(entry);
    } else if (missing.contains(entry.path)) {
      files.push_back(entry);
    } else {
      dropped.push_back(entry.path);
    }
  }
  TRY(ours_->finish(folder, folders));
  if (!files.empty()) TRY(bring_whole({*theirs_, folder}, {*ours_, folder}, files));
  ignore(theirs_->remove(folder));
  return dropped;
}

void offer_results(const File& socket, const fs::path& results, const std::stop_token& stop) {
  LocalDisk disk(results);
  Line(stream_of(socket))
      .answer([&](const Telegram& request) { return answer_for_disk(disk, request); },
              until_stopped(stop));
}

}  // namespace tuppence
