#include "agent/writers.h"

#include <algorithm>

#include "base/process_tree.h"

namespace tuppence {

Writers find_writers(const FileStamps& files, const Writers& before, Time now) {
  std::map<FileIdentity, bool> appending;
  for (const pid_t pid : descendants()) {
    for (const WrittenFile& file : files_being_written(pid)) {
      if (const auto stamp = stamp_of(file.path)) appending[stamp->identity] = file.appending;
    }
  }

  Writers writers;
  for (const auto& [path, stamp] : files) {
    if (const auto open = appending.find(stamp.identity); open != appending.end()) {
      const auto known = before.find(path);
      writers[path] = {known == before.end() ? now : known->second.since, open->second};
    }
  }
  return writers;
}

std::set<fs::path> logs_among(const Writers& writers, const FileStamps& files, Time now,
                              Duration patience) {
  Time last_closed;
  for (const auto& [path, stamp] : files) {
    if (!writers.contains(path)) last_closed = std::max(last_closed, stamp.modified);
  }
  std::set<fs::path> logs;
  for (const auto& [path, writer] : writers) {
    const bool outlasts_others = now - writer.since >= patience && last_closed > writer.since;
    if (writer.appending || outlasts_others) logs.insert(path);
  }
  return logs;
}

}  // namespace tuppence
