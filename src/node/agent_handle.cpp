#include "node/agent_handle.h"

#include <csignal>

#include <fcntl.h>

#include "base/folder.h"
#include "base/process.h"
#include "base/process_tree.h"
#include "job/journal.h"

namespace tuppence {

bool AgentHandle::was_started() const { return path_exists(folder.journal()); }

Result<> AgentHandle::start(Environment environment) const {
  if (was_started()) return {};
  // The agent inherits the lock, so there is no moment at which it is starting but looks dead.
  const File journal = TRY(File::open(folder.journal(), O_WRONLY | O_CREAT | O_EXCL | O_APPEND));
  TRY(journal.try_lock());
  environment[kAgentSocketVariable] = folder.socket();
  return spawn_detached({.program = kThisExecutable,
                         .arguments = {"tuppence", "agent", folder.path, "--journal-is-open"},
                         .environment = std::move(environment),
                         .folder = "/",
                         .keep = &journal});
}

Result<std::string> AgentHandle::read_journal(std::uint64_t offset) const {
  const File journal = TRY(File::open(folder.journal(), O_RDONLY));
  const std::uint64_t size = std::max(TRY(journal.size()), offset);
  std::string bytes(std::min<std::uint64_t>(size - offset, kLargestRecord), '\0');
  TRY(journal.read_at(offset, bytes));
  return bytes;
}

Result<> AgentHandle::order(const StopOrder& order) const {
  if (TRY(folder.read_order()) == order) return {};
  return folder.write_order(order);
}

Result<> AgentHandle::end() const {
  // An agent removes its assignment once it has ended its processes. If it was killed first, they
  // can still be known by the variable that they inherited.
  if (path_exists(folder.assignment())) {
    const auto mark = fmt::format("{}={}", kAgentSocketVariable, folder.socket().native());
    for (const pid_t pid : processes_with_variable(mark)) ::kill(pid, SIGKILL);
  }
  return remove_tree(folder.path);
}

}  // namespace tuppence
