#include "agent/writers.h"

#include <algorithm>
#include <array>

#include "base/process_tree.h"
#include "base/text.h"

namespace tuppence {
namespace {

bool is_named_like_a_log(const fs::path& path) {
  constexpr std::array kWords{"log", "logs", "tfevents", "stdout", "stderr"};
  constexpr std::array kEndings{".out", ".err", ".csv", ".tsv", ".jsonl"};
  std::string name = to_lower(path.filename().native());
  if (contains(kEndings, fs::path(name).extension().native())) return true;
  std::ranges::replace_if(name, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  return std::ranges::any_of(split(name, ' '), [&](auto word) { return contains(kWords, word); });
}

}  // namespace

Writers find_writers(const FileStamps& files) {
  std::map<FileIdentity, bool> appending;
  for (const pid_t pid : descendants()) {
    for (const WrittenFile& file : files_being_written(pid)) {
      if (const auto stamp = stamp_of(file.path)) appending[stamp->identity] = file.appending;
    }
  }

  Writers writers;
  for (const auto& [path, stamp] : files) {
    if (const auto open = appending.find(stamp.identity); open != appending.end()) {
      (open->second || is_named_like_a_log(path) ? writers.logs : writers.files).insert(path);
    }
  }
  return writers;
}

}  // namespace tuppence
