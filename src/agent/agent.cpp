#include "agent/agent.h"

#include <csignal>
#include <utility>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent/attempt.h"
#include "agent/stop_reasons.h"
#include "base/folder.h"
#include "base/process_tree.h"

namespace tuppence {
namespace {

void guard(pid_t agent) {
  sigset_t blocked;
  ::sigprocmask(SIG_BLOCK, nullptr, &blocked);
  for (int signal = 0; ::waitpid(agent, nullptr, WNOHANG) == 0;) {
    if (::sigwait(&blocked, &signal) == 0 && signal != SIGCHLD) ::kill(agent, signal);
  }
  kill_descendants();
}

Result<> work(const AttemptFolder& folder, Result<CourierLink>& courier, JournalWriter& journal) {
  TRY(adopt_orphans());
  const auto ended =
      courier.and_then([&](CourierLink& link) { return run_attempt(folder, link, journal); });
  // Removing a large work folder takes a while, and here that holds up no other job.
  ignore(remove_tree(folder.work()));
  ignore(remove_tree(folder.data()));
  ignore(remove_tree(folder.assignment()));
  journal.add(ended ? *ended : Ended{Outcome::kFailed, std::nullopt, ended.error().message});
  return journal.flush();
}

}  // namespace

Result<> run_agent(const fs::path& attempt_folder, File journal) {
  ::prctl(PR_SET_NAME, "tuppence-agent");
  TRY(block_agent_signals());
  TRY(adopt_orphans());
  const AttemptFolder folder{resolve_path(attempt_folder)};
  auto courier = folder.read_assignment().and_then(CourierLink::start);
  const pid_t guard_pid = ::getpid();
  const pid_t agent = ::fork();
  if (agent < 0) return os_error("start", "the agent");
  if (agent > 0) {
    guard(agent);
    return {};
  }

  ::prctl(PR_SET_PDEATHSIG, SIGHUP);
  if (::getppid() != guard_pid) return failure("the agent's guard has died");
  JournalWriter writer(std::move(journal));
  return work(folder, courier, writer);
}

}  // namespace tuppence
