#include "agent/persister.h"

#include <algorithm>
#include <utility>

#include "base/folder.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

constexpr Duration kLookInterval = 100ms;

// Looking may take a hundredth of the time, and copying a fifth.
constexpr int kRestPerLook = 100;
constexpr int kRestPerCopy = 4;

/// A checkpoint may be several files, so a save waits for one look with no change, but no longer.
constexpr Duration kLongestSettling = 500ms;
constexpr Duration kLogSaveInterval = 60s;

// See logs_among. Near the end there is no later chance to save.
constexpr Duration kLogPatience = 30s;
constexpr Duration kLastLogPatience = 1s;

FileStamps without(FileStamps files, const std::set<fs::path>& paths) {
  for (const fs::path& path : paths) files.erase(path);
  return files;
}

}  // namespace

Persister::Persister(fs::path work, std::vector<std::string> patterns, Shelf shelf,
                     JournalWriter& journal)
    : work_(std::move(work)),
      patterns_(std::move(patterns)),
      shelf_(std::move(shelf)),
      journal_(journal) {}

Result<bool> Persister::restore() {
  const auto newest = TRY(shelf_.newest());
  if (newest) {
    for (const fs::path& file : TRY(list_files(*newest)))
      TRY(copy_over(*newest / file, work_ / file));
  }
  files_ = TRY(find_files(work_, patterns_));
  last_copy_ = {newest.value_or(fs::path{}), files_};
  return newest.has_value();
}

bool Persister::watch(Instant now) {
  if (copying_.valid()) {
    if (copying_.wait_for(0s) != std::future_status::ready) return false;
    const Saved saved = copying_.get();
    next_look_ = now + (saved ? (now - copy_began_) * kRestPerCopy : kLogSaveInterval);
    return take_in(saved);
  }
  if (!is_in_use() || now < next_look_) return false;

  const FileStamps before = files_;
  const bool could_look = look();
  next_look_ = now + std::max(kLookInterval, (steady_time() - now) * kRestPerLook);
  if (!could_look || files_ == last_copy_.originals) return false;

  if (!changed_since_) changed_since_ = now;
  const auto logs = logs_among(writers_, files_, wall_time(), kLogPatience);
  if (is_time_to_save(logs, without(before, logs) == without(files_, logs), now)) {
    copy_began_ = now;
    copying_ = std::async(std::launch::async, &Persister::save, this, files_, logs);
  }
  return false;
}

bool Persister::is_mid_write() {
  return is_in_use() && look() &&
         logs_among(writers_, files_, wall_time(), kLastLogPatience).size() < writers_.size();
}

void Persister::expect_interruption() {
  for (const auto& [path, writer] : writers_) {
    interrupted_[path] = writer;
    files_when_interrupted_[path] = files_[path];
  }
}

void Persister::save_last(bool was_killed) {
  if (copying_.valid()) take_in(copying_.get());
  Writers cut_off = was_killed ? writers_ : Writers{};
  if (is_in_use() && look() && files_ != last_copy_.originals) {
    // A file that was written to after our signal is one that the script went on to finish.
    for (const auto& [path, stamp] : files_when_interrupted_) {
      if (has_stamp(files_, path, stamp)) cut_off[path] = interrupted_[path];
    }
    for (const fs::path& log : logs_among(cut_off, files_, wall_time(), kLastLogPatience)) {
      cut_off.erase(log);
    }
    if (cut_off.empty()) {
      take_in(save(files_, {}));
    } else {
      journal_.note(fmt::format("{} may be half written, so the copy from before is kept",
                                cut_off.begin()->first.native()));
    }
  }
  ignore(shelf_.remove_drafts());
}

/// Fails while the script is removing a folder, for one.
bool Persister::look() {
  auto found = find_files(work_, patterns_);
  if (!found) return false;
  files_ = *std::move(found);
  writers_ = files_ == last_copy_.originals && writers_.empty()
                 ? Writers{}
                 : find_writers(files_, writers_, wall_time());
  return true;
}

bool Persister::is_time_to_save(const std::set<fs::path>& logs, bool is_settled,
                                Instant now) const {
  // A script that clears the folder before it writes must not push out the good copies.
  if (logs.size() < writers_.size() || files_.empty()) return false;
  const Duration waited = now - changed_since_.value_or(now);
  if (without(files_, logs) == without(last_copy_.originals, logs))
    return waited >= kLogSaveInterval;
  return is_settled || waited >= kLongestSettling;
}

Persister::Saved Persister::save(const FileStamps& files, const std::set<fs::path>& logs) {
  const fs::path draft = TRY(shelf_.new_draft());
  const Result<> copied = copy_files(files, draft);
  const auto after = find_files(work_, patterns_);
  const bool is_unchanged = after && without(*after, logs) == without(files, logs);
  if (copied && is_unchanged && !files.empty()) return Copy{TRY(shelf_.publish(draft)), files};

  ignore(remove_tree(draft));
  if (is_unchanged) TRY(copied);
  return std::nullopt;
}

Result<> Persister::copy_files(const FileStamps& files, const fs::path& draft) const {
  for (const auto& [path, stamp] : files) {
    // An unchanged file is shared with the copy before, so old checkpoints cost nothing more.
    if (!last_copy_.folder.empty() && has_stamp(last_copy_.originals, path, stamp)) {
      TRY(make_folder((draft / path).parent_path()));
      std::error_code error;
      fs::create_hard_link(last_copy_.folder / path, draft / path, error);
      if (!error) continue;
    }
    TRY(copy_over(work_ / path, draft / path));
  }
  return {};
}

bool Persister::take_in(const Saved& saved) {
  if (!saved) journal_.note("cannot save the persisted files: " + saved.error().message);
  if (!saved || !*saved) return false;
  last_copy_ = **saved;
  changed_since_.reset();
  journal_.add(Checkpointed{});
  return true;
}

}  // namespace tuppence
