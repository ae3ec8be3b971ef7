// Which of a job's persisted files are being written.
#pragma once

#include <set>

#include "agent/job_files.h"

namespace tuppence {

struct Writers {
  /// These may be half written.
  std::set<fs::path> files;

  /// A log stays open for the whole run, and any prefix of it is good. Waiting for it to close
  /// would mean never saving the checkpoints beside it.
  std::set<fs::path> logs;
};

/// Those of `files` that our descendants have open for writing. One is a log if it is open for
/// appending, or is named like one.
Writers find_writers(const FileStamps& files);

}  // namespace tuppence
