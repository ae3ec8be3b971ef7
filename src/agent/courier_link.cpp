#include "agent/courier_link.h"

#include <algorithm>
#include <array>
#include <csignal>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "agent/courier.h"

namespace tuppence {

Result<CourierLink> CourierLink::start(const Assignment& assignment) {
  CourierLink link;
  if (assignment.place.empty()) return link;
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return os_error("connect to", "the courier");
  }
  link.socket_.emplace(ends[0], "the courier").stop_blocking();
  const File agent(ends[1], "the agent");

  const pid_t guard = ::getpid();
  const pid_t courier = ::fork();
  if (courier < 0) return os_error("start", "the courier");
  if (courier > 0) return link;
  ::prctl(PR_SET_NAME, "tuppence-store");
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() == guard) run_courier(assignment, agent);
  ::_exit(0);
}

void CourierLink::pass_on_notes(JournalWriter& journal) {
  while (socket_ && !outcome_) {
    const auto packet = socket_->read_some().value_or(std::string{});
    if (!packet) return;
    if (packet->empty()) {
      outcome_ = failure("the process that talks to the store has died");
    } else if (packet->front() == static_cast<char>(Report::kNote)) {
      journal.note(packet->substr(1));
    } else {
      outcome_ = packet->size() == 1 ? Result<>{} : failure("{}", packet->substr(1));
    }
  }
}

Result<std::optional<Stop>> CourierLink::await_restore(const StopReasons& stops,
                                                       JournalWriter& journal) {
  while (socket_) {
    if (const auto outcome = wait_a_moment(journal)) {
      TRY(*outcome);
      break;
    }
    const std::vector<Stop> now = stops.check(steady_time(), std::nullopt, std::nullopt);
    if (!now.empty()) return now.front();
  }
  return std::nullopt;
}

Result<> CourierLink::await_uploads(const StopReasons& stops, std::optional<Instant> deadline,
                                    JournalWriter& journal) {
  if (!socket_) return {};
  ::send(socket_->descriptor(), "!", 1, MSG_NOSIGNAL);
  for (Instant remark_at = steady_time() + std::chrono::seconds(2);;) {
    if (const auto outcome = wait_a_moment(journal)) return *outcome;
    const Instant now = steady_time();
    if (now >= remark_at) {
      journal.note("waiting for the uploads to the store");
      remark_at = Instant::max();
    }
    for (const Stop& stop : stops.check(now, std::nullopt, std::nullopt)) {
      if (stop.order.outcome == Outcome::kTimedOut) continue;
      deadline = std::min(deadline.value_or(Instant::max()), now + stop.order.grace);
    }
    if (deadline && now >= *deadline) return failure("the grace period is over");
  }
}

std::optional<Result<>> CourierLink::wait_a_moment(JournalWriter& journal) {
  constexpr int kMilliseconds = 50;
  ignore(journal.flush());  // A lasting failure shows at the last record.
  pollfd news{socket_->descriptor(), POLLIN};
  ::poll(&news, 1, kMilliseconds);
  pass_on_notes(journal);
  return std::exchange(outcome_, std::nullopt);
}

}  // namespace tuppence
