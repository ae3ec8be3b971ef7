// Which of a job's persisted files are being written, and whether that must hold up a save.
#pragma once

#include <map>
#include <set>

#include "agent/job_files.h"

namespace tuppence {

struct Writer {
  Time since;  ///< When the file was first seen open.
  bool appending = false;
};

using Writers = std::map<fs::path, Writer>;

/// Those of `files` that our descendants have open for writing. `before` is the last answer.
Writers find_writers(const FileStamps& files, const Writers& before, Time now);

/// A log stays open for the whole run, and any prefix of it is good. Waiting for it to close would
/// mean never saving the checkpoints beside it. A file counts as one if it is open for appending,
/// or if it has been open for `patience` and another file was written and closed meanwhile.
std::set<fs::path> logs_among(const Writers& writers, const FileStamps& files, Time now,
                              Duration patience);

}  // namespace tuppence
