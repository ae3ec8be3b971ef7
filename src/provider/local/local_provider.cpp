#include "provider/local/local_provider.h"

#include <csignal>

#include <fcntl.h>

#include "base/folder.h"
#include "base/process.h"
#include "base/process_tree.h"
#include "base/text.h"
#include "job/journal.h"

namespace tuppence {

Result<> LocalProvider::launch(const Assignment& assignment) {
  const AttemptFolder folder = folder_of(assignment.attempt);
  if (path_exists(folder.journal())) return {};
  TRY(make_folder(folder.path));
  TRY(folder.write_assignment(assignment));

  // The agent inherits the lock, so there is no moment at which it is starting but looks dead.
  const File journal = TRY(File::open(folder.journal(), O_WRONLY | O_CREAT | O_EXCL | O_APPEND));
  TRY(journal.try_lock());
  return spawn_detached({.program = executable_,
                         .arguments = {"tuppence", "agent", folder.path},
                         .environment = Environment{{kAgentSocketVariable, folder.socket()}},
                         .folder = "/",
                         .keep = &journal});
}

Result<Observation> LocalProvider::observe(AttemptId attempt, std::uint64_t journal_offset) {
  const fs::path path = folder_of(attempt).journal();
  if (!path_exists(path)) return Observation{};
  Observation seen{.presence = TRY(is_locked(path)) ? Presence::kAlive : Presence::kGone};

  const File journal = TRY(File::open(path, O_RDONLY));
  const std::uint64_t size = std::max(TRY(journal.size()), journal_offset);
  seen.journal.resize(std::min<std::uint64_t>(size - journal_offset, kLargestRecord));
  TRY(journal.read_at(journal_offset, seen.journal));
  return seen;
}

Result<> LocalProvider::order(AttemptId attempt, const StopOrder& order) {
  const AttemptFolder folder = folder_of(attempt);
  if (TRY(folder.read_order()) == order) return {};
  return folder.write_order(order);
}

Result<> LocalProvider::terminate(AttemptId attempt) {
  const AttemptFolder folder = folder_of(attempt);
  // An agent removes its assignment once it has ended its processes. If it was killed first, they
  // can still be known by the variable that they inherited.
  if (path_exists(folder.assignment())) {
    const auto mark = fmt::format("{}={}", kAgentSocketVariable, folder.socket().native());
    for (const pid_t pid : processes_with_variable(mark)) ::kill(pid, SIGKILL);
  }
  return remove_tree(folder.path);
}

Result<std::vector<AttemptId>> LocalProvider::attempts() {
  std::vector<AttemptId> found;
  for (const fs::path& folder : TRY(numbered_entries(root_))) {
    const std::string name = folder.filename();
    const auto parts = split(name, '-');
    const auto job = JobId::parse(parts.front());
    const auto number = parse_number<int>(parts.back());
    if (parts.size() == 2 && job && number) found.push_back({*job, *number});
  }
  return found;
}

AttemptFolder LocalProvider::folder_of(AttemptId attempt) const {
  return {root_ / fmt::format("{}-{}", to_string(attempt.job), attempt.number)};
}

}  // namespace tuppence
