// Keeps what a job made, before its work folder is removed.
#pragma once

#include <set>
#include <string>

#include "agent/job_files.h"
#include "agent/journal_writer.h"
#include "job/assignment.h"

namespace tuppence {

/// Those of the patterns under `outputs` that name something on this node.
std::set<std::string> outputs_made(const JobSpec& spec, const AttemptFolder& attempt);

/// Moves the files that `outputs` names to the results folder. If the job names none, or succeeds
/// with one that no node has `made`, every file that differs from `at_start` is kept, so that
/// neither a missing line nor a typing mistake throws a trained model away.
Result<> keep_outputs(const Assignment& assignment, const AttemptFolder& attempt,
                      const FileStamps& at_start, Outcome outcome,
                      const std::set<std::string>& made, JournalWriter& journal);

}  // namespace tuppence
