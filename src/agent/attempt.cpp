#include "agent/attempt.h"

#include <csignal>
#include <cstring>

#include "agent/outputs.h"
#include "agent/script_environment.h"
#include "agent/staging.h"
#include "agent/supervisor.h"
#include "base/folder.h"
#include "job/snapshot.h"

namespace tuppence {
namespace {

/// Bash reports a command's death by a signal as 128 plus its number.
std::optional<int> signal_in(const ScriptEnd& end) {
  const int signal = end.exit_code.value_or(0) - 128;
  return signal > 0 && signal < SIGRTMIN ? std::optional(signal) : std::nullopt;
}

ExitKind exit_kind_of(const ScriptEnd& end) {
  if (end.stop || end.exit_code == 0) return ExitKind::kExpected;
  return signal_in(end) ? ExitKind::kKilled : ExitKind::kFailed;
}

Ended ending_of(const ScriptEnd& end, std::string_view what) {
  if (end.stop) return end.stop->ending();
  if (end.exit_code == 0) return {Outcome::kSucceeded, 0};
  std::string reason = fmt::format("{} exited with status {}", what, end.exit_code.value_or(0));
  if (const auto signal = signal_in(end)) {
    reason += fmt::format(" (SIG{}{})", ::sigabbrev_np(*signal),
                          *signal == SIGKILL ? ", perhaps for lack of memory" : "");
  }
  return {Outcome::kFailed, end.exit_code, reason};
}

Launch bash(const char* options, const std::string& script, const Environment& environment,
            const AttemptFolder& folder) {
  return {.program = "bash",
          .arguments = {"bash", options, "--", script},
          .environment = environment,
          .folder = folder.work()};
}

Result<Ended> run_command(const Assignment& assignment, const AttemptFolder& folder,
                          const Environment& environment, const AgentParts& parts) {
  const fs::path work = folder.work();
  const fs::path results = assignment.results_folder;
  Persister persister(work, assignment.spec.persist,
                      Shelf(results / kPersistFolder, assignment.attempt.number), parts.journal);
  const FileStamps at_start = find_files(work, {"."}).value_or(FileStamps{});
  const bool has_persisted = TRY(persister.restore());
  const bool resumed = has_persisted || TRY(parts.link.desk().shelf().newest());
  if (assignment.attempt.number > 1) {
    parts.journal.note(fmt::format("attempt {} starts from {}", assignment.attempt.number,
                                   resumed ? "the last checkpoint" : "the beginning"));
  }
  parts.journal.add(Running{resumed});

  const ScriptEnd end =
      TRY(Supervisor(parts, &persister).run(bash("-c", assignment.spec.run, environment, folder)));
  Ended ended = ending_of(end, "the script");
  const bool as_if_vanished = end.stop && end.stop->order.grace == Duration::zero();
  if (as_if_vanished || assignment.profile_for) return ended;

  persister.save_last(exit_kind_of(end));
  if (const auto kept = keep_outputs(assignment, folder, at_start, ended.outcome, parts.journal);
      !kept) {
    const fs::path rescued = results / fmt::format("work-{}", assignment.attempt.number);
    TRY(move_path(work, rescued));
    parts.journal.note(
        fmt::format("cannot gather the outputs ({}), so the job's folder is kept as {}",
                    kept.error().message, rescued.native()));
  }
  if (const auto sent =
          parts.courier.await_uploads(parts.stop_reasons, end.deadline, parts.journal);
      !sent) {
    parts.journal.note(fmt::format(
        "not everything has reached the store ({}); the checkpoints and outputs stay in {}",
        sent.error().message, results.native()));
  }
  return ended;
}

}  // namespace

Result<Ended> run_attempt(const AttemptFolder& folder, CourierLink& courier,
                          JournalWriter& journal) {
  const Assignment assignment = TRY(folder.read_assignment());
  const StopReasons stop_reasons = TRY(StopReasons::watch(assignment, folder));
  const auto code = TRY(open_store(assignment.code_store));
  TRY(restore_snapshot(*code, assignment.snapshot, folder.work()));

  const Shelf checkpoints(fs::path(assignment.results_folder) / kCheckpointsFolder,
                          assignment.attempt.number);
  ScriptLink link(TRY(PacketServer::listen(folder.socket())), checkpoints,
                  assignment.checkpoint_cost, journal);
  const AgentParts parts{journal, link, courier, stop_reasons};
  const Environment environment = script_environment(assignment, folder, TRY(free_port()));

  if (const auto stop = TRY(courier.await_restore(stop_reasons, journal))) return stop->ending();
  if (const auto ended = TRY(stage_datasets(assignment.spec, folder, environment, parts))) {
    return *ended;
  }
  if (!assignment.spec.setup.empty()) {
    const ScriptEnd end = TRY(
        Supervisor(parts, nullptr).run(bash("-ec", assignment.spec.setup, environment, folder)));
    if (end.stop || end.exit_code != 0) return ending_of(end, "setup");
  }
  auto ended = run_command(assignment, folder, environment, parts);
  ignore(checkpoints.remove_drafts());
  return ended;
}

}  // namespace tuppence
