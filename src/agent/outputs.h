// Keeps what a job made, before its work folder is removed.
#pragma once

#include "agent/job_files.h"
#include "agent/journal_writer.h"
#include "job/assignment.h"

namespace tuppence {

/// Moves the files that `outputs` names to the results folder. If the job names none, or succeeds
/// without making one of them, every file that differs from `at_start` is kept, so that neither a
/// missing line nor a typing mistake throws a trained model away.
Result<> keep_outputs(const Assignment& assignment, const AttemptFolder& attempt,
                      const FileStamps& at_start, Outcome outcome, JournalWriter& journal);

}  // namespace tuppence
