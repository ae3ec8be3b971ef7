#include "agent/supervisor.h"

#include <algorithm>
#include <csignal>

#include <poll.h>
#include <sys/wait.h>

#include "base/process_tree.h"
#include "base/text.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 50ms;
constexpr auto kTickWhileStopping = 5ms;

/// Lets a helper such as `tee` write out what it holds, before leftovers are killed.
constexpr Duration kLinger = 200ms;

}  // namespace

Result<ScriptEnd> Supervisor::run(Launch launch) {
  Pipe pipe = TRY(Pipe::open());
  output_ = std::move(pipe.reader);
  output_.stop_blocking();
  // The writing end stays open here too, so that the pipe never reads as ended while we poll it.
  launch.errors = &pipe.writer;
  if (launch.output == nullptr) launch.output = &pipe.writer;
  const pid_t shell = TRY(spawn(launch));
  const Result<> supervised = supervise(shell);
  kill_descendants();
  while (copy_output() || parts_.link.serve()) continue;
  TRY(supervised);

  const bool stop_reached_it = was_signalled_ || parts_.link.timing().has_told_of_notice();
  ScriptEnd end{exit_code_, stop_reached_it ? stop_ : std::nullopt};
  if (stop_ && contains(std::array{Outcome::kPreempted, Outcome::kLost}, stop_->order.outcome)) {
    end.deadline = stop_since_ + stop_->order.grace;
  }
  return end;
}

Result<> Supervisor::supervise(pid_t shell) {
  while (true) {
    const Instant now = steady_time();
    const auto running_since = persister_ != nullptr ? std::optional(started_) : std::nullopt;
    for (const Stop& stop :
         parts_.stop_reasons.check(now, running_since, parts_.link.reports().first_progress())) {
      heed(stop, now);
    }
    copy_output();
    parts_.link.serve();
    parts_.courier.pass_on_notes(parts_.journal);
    if (persister_ != nullptr && persister_->watch(now)) parts_.link.persisted(now);
    TRY(parts_.journal.flush());

    if (!reap(shell)) return {};
    // After our SIGTERM, bash dies at once while its children may still be saving.
    if (exit_code_ && !was_signalled_) {
      if (now - exited_at_ >= kLinger) return {};
    } else if (stop_ && make_move(*stop_, now) == StopMove::kKill) {
      return {};
    }
    wait_for_events();
  }
}

void Supervisor::wait_for_events() const {
  std::vector<pollfd> watched{{output_.descriptor(), POLLIN},
                              {parts_.stop_reasons.descriptor(), POLLIN}};
  for (const int descriptor : parts_.link.descriptors()) watched.push_back({descriptor, POLLIN});
  ::poll(watched.data(), watched.size(),
         static_cast<int>((stop_ ? kTickWhileStopping : kTick).count()));
}

bool Supervisor::copy_output() {
  auto bytes = output_.read_some().value_or(std::nullopt);
  if (!bytes || bytes->empty()) return false;
  parts_.journal.add(Output{*std::move(bytes)});
  return true;
}

/// Says whether any process is left.
bool Supervisor::reap(pid_t shell) {
  while (true) {
    int status = 0;
    const pid_t pid = ::waitpid(-1, &status, WNOHANG);
    if (pid <= 0) return pid == 0;
    if (pid == shell) {
      exit_code_ = exit_code_of(status);
      exited_at_ = steady_time();
    }
  }
}

/// Of two stops, the one whose grace period ends first holds.
void Supervisor::heed(const Stop& stop, Instant now) {
  if (stop_ && stop_since_ + stop_->order.grace <= now + stop.order.grace) return;
  stop_ = stop;
  stop_since_ = now;
  if (stop.order.outcome == Outcome::kPreempted && stop.order.grace > 0s) {
    parts_.link.give_notice();
    parts_.journal.note("preemption notice: the attempt ends within " +
                        to_string(stop.order.grace));
  }
}

StopFacts Supervisor::stop_facts(const Stop& stop, Instant now) const {
  ScriptLink& link = parts_.link;
  return {.order = stop.order,
          .elapsed = now - stop_since_,
          .script_asks = link.script_asks(),
          .script_was_told = link.timing().has_told_of_notice(),
          .has_checkpointed = link.has_published_since_notice(),
          .is_mid_write = link.desk().is_being_written(),
          .was_terminated = was_signalled_};
}

StopMove Supervisor::make_move(const Stop& stop, Instant now) {
  if (was_signalled_) terminate(now);
  StopFacts facts = stop_facts(stop, now);
  if (next_move(facts) == StopMove::kWait) return StopMove::kWait;

  // The processes stand still between the look at their files and the signal, so that none can
  // begin a file in between.
  signal_descendants(SIGSTOP);
  if (persister_ != nullptr && persister_->is_mid_write()) facts.is_mid_write = true;
  const StopMove move = next_move(facts);
  if (move != StopMove::kWait) {
    if (persister_ != nullptr) persister_->expect_interruption();
    if (move == StopMove::kKill) signal_descendants(SIGKILL);
    if (move == StopMove::kTerminate) terminate(now);
    was_signalled_ = true;
  }
  signal_descendants(SIGCONT);
  return move;
}

/// Those that were spared get their turn a moment after the others have gone.
void Supervisor::terminate(Instant now) {
  const std::vector<pid_t> alive = descendants();
  if (std::ranges::find_first_of(alive, terminated_) != alive.end()) terminated_seen_at_ = now;
  if (was_signalled_ && now - terminated_seen_at_ < kLinger) return;
  terminated_ = sigterm_targets(describe_descendants());
  terminated_seen_at_ = now;
  for (const pid_t pid : terminated_) ::kill(pid, SIGTERM);
}

}  // namespace tuppence
