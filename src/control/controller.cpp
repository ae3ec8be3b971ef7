#include "control/controller.h"

#include <utility>

#include "base/diagnostics.h"
#include "base/folder.h"
#include "base/random.h"
#include "control/job_folder.h"
#include "control/queue.h"
#include "job/lifecycle.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

constexpr Duration kPollInterval = 20ms;
constexpr Duration kPauseAfterTrouble = 1s;

Result<> check_fits(const Provider& provider, const Resources& needs) {
  if (!needs.fleet.empty() && needs.fleet != provider.fleet()) {
    return bad_input("there is no fleet called '{}'", needs.fleet)
        .with_remedy("The only fleet is '{}'.", provider.fleet());
  }
  const auto share = share_of(provider.machine(), needs);
  if (share) return {};
  return bad_input("the job needs {}, and the {} fleet is one machine with {}",
                   share.error().message, provider.fleet(), to_string(provider.machine()))
      .with_remedy("Ask for less in 'resources'.");
}

}  // namespace

Controller::Controller(Home home, Database& database, Provider& provider)
    : home_(std::move(home)), database_(database), provider_(provider) {}

Result<> Controller::recover() {
  for (Job& job : TRY(jobs_.list(0))) active_.emplace(job.id, std::move(job));
  for (const AttemptId attempt : TRY(provider_.attempts())) {
    const auto job = active_.find(attempt.job);
    const bool is_wanted =
        job != active_.end() && job->second.is_live() && job->second.last_attempt_id() == attempt;
    if (is_wanted) continue;
    if (job == active_.end()) ignore(JobFolder{home_.job(attempt.job)}.forget_inherited());
    if (const auto ended = provider_.terminate(attempt); !ended) report(attempt.job, ended.error());
  }
  return {};
}

Result<JobId> Controller::submit(Submission submission, Time now) {
  TRY(check_fits(provider_, submission.spec.resources));
  Job job{.id = TRY(jobs_.last_id()),
          .spec = std::move(submission.spec),
          .snapshot = submission.snapshot,
          .profile_for = submission.profile_for,
          .submitted_at = now};
  // A folder that the database does not know must not pass its checkpoints on to a new job.
  do ++job.id.number;
  while (path_exists(home_.job(job.id)));
  if (!job.spec.store.empty()) {  // Other homes that share the store have a job of this number too.
    job.place =
        fmt::format("{}/{}/{}-{}", job.spec.store, kJobsInStore, to_string(job.id), random_hex(12));
  }

  if (job.spec.resources.gpus == 0 && !provider_.machine().gpus.empty()) {
    submission.notes.emplace_back("this job asks for no GPU, so it sees none");
  }
  TRY(JobFolder{home_.job(job.id)}.write_inherited(submission.inherited));
  const auto saved = save(job, Durability::kPowerCut, [&]() -> Result<> {
    for (const std::string& note : submission.notes) TRY(logs_.append_note({job.id}, note));
    return {};
  });
  if (!saved) ignore(remove_tree(home_.job(job.id)));
  return saved.map([&] { return job.id; });
}

Result<> Controller::cancel(JobId id, Time now) {
  Job job = TRY(jobs_.find(id));
  request_cancel(job, now);
  return save(job, Durability::kPowerCut);
}

Result<> Controller::preempt(JobId id, Duration grace) {
  Job job = TRY(jobs_.find(id));
  TRY(request_preemption(job, grace));
  return save(job, Durability::kPowerCut);
}

std::optional<Duration> Controller::reconcile(Time now) {
  has_trouble_ = false;
  bool has_more = false;
  std::vector<JobId> live;  // Following a job may remove it from `active_`.
  for (const auto& [id, job] : active_) {
    if (job.is_live()) live.push_back(id);
  }
  for (const JobId id : live) {
    const auto followed = follow(active_.at(id), now);
    if (!followed) report(id, followed.error());
    has_more |= followed.value_or(false);
  }
  if (queue_has_changed_) start_waiting_jobs(now);

  if (active_.empty()) return std::nullopt;
  if (has_more) return 0s;
  return has_trouble_ ? kPauseAfterTrouble : kPollInterval;
}

std::string Controller::waiting_reason(JobId id) const {
  const auto found = waiting_.find(id);
  return found == waiting_.end() ? "" : "waiting for " + found->second;
}

Result<std::optional<Measurement>> Controller::measurement_of(const Digest& workload) {
  std::optional<Measurement> newest;
  for (const Job& job : TRY(jobs_.of_workload(workload))) {
    if (auto measurement = measure(job, provider_.machine())) newest = std::move(measurement);
  }
  return newest;
}

Result<> Controller::save(const Job& job, Durability durability,
                          const std::function<Result<>()>& also) {
  TRY(database_.transaction(durability, [&]() -> Result<> {
    if (also) TRY(also());
    return jobs_.save(job);
  }));
  queue_has_changed_ |= !job.is_live();
  waiting_.erase(job.id);
  if (is_final(job.state)) {
    ignore(JobFolder{home_.job(job.id)}.forget_inherited());
    active_.erase(job.id);
  } else {
    active_.insert_or_assign(job.id, job);
  }
  return {};
}

/// Says whether there is more to read at once.
Result<bool> Controller::follow(const Job& job, Time now) {
  const AttemptId id = job.last_attempt_id();
  const Attempt& attempt = job.attempts.back();
  const Observation seen = TRY(provider_.observe(id, attempt.journal_offset));
  if (seen.presence == Presence::kUnknown && attempt.journal_offset == 0) {
    TRY(launch(job, now));
    return false;
  }
  if (attempt.order && seen.presence == Presence::kAlive) TRY(provider_.order(id, *attempt.order));

  const auto intake = TRY(take_in(job, seen, now));
  if (!intake) return false;
  TRY(store(*intake));
  if (!intake->job.is_live()) TRY(provider_.terminate(id));
  return intake->has_more;
}

Result<> Controller::store(const Intake& intake) {
  const AttemptId id = intake.job.last_attempt_id();
  // Until the attempt ends, its journal is still there to be read again.
  const auto durability = intake.job.is_live() ? Durability::kCrash : Durability::kPowerCut;
  return save(intake.job, durability, [&]() -> Result<> {
    TRY(logs_.append(id, intake.output));
    if (intake.closing_note) TRY(logs_.append_note(id, *intake.closing_note));
    return metrics_.append(id, intake.curves);
  });
}

Result<> Controller::launch(const Job& job, Time now) {
  const auto launched = JobFolder{home_.job(job.id)}.read_inherited().and_then([&](auto inherited) {
    return provider_.launch({.attempt = job.last_attempt_id(),
                             .spec = job.spec,
                             .share = job.attempts.back().share,
                             .inherited = std::move(inherited),
                             .code_store = home_.code(),
                             .snapshot = job.snapshot,
                             .results_folder = home_.job(job.id),
                             .place = job.place,
                             .last_attempt_to_checkpoint = last_attempt_to_checkpoint(job),
                             .time_left = time_left(job),
                             .profile_for = job.profile_for,
                             .checkpoint_cost = job.checkpoint_cost});
  });
  if (launched) return {};

  Intake intake{.job = job, .closing_note = "cannot launch: " + launched.error().message};
  apply_record(intake.job, {now, Ended{.reason = *intake.closing_note}});
  TRY(store(intake));
  return provider_.terminate(intake.job.last_attempt_id());
}

void Controller::start_waiting_jobs(Time now) {
  queue_has_changed_ = false;
  std::vector<const Job*> jobs;
  jobs.reserve(active_.size());
  for (const auto& [id, job] : active_) jobs.push_back(&job);

  for (const auto& [id, share] : place_jobs(provider_.machine(), jobs)) {
    if (!share) {
      waiting_[id] = share.error().message;
      continue;
    }
    Job job = active_.at(id);
    begin_attempt(job, provider_.fleet(), *share, now);
    const auto started =
        save(job, Durability::kPowerCut).and_then([&] { return launch(job, now); });
    if (!started) {
      report(id, started.error());
      queue_has_changed_ = true;
    }
  }
}

void Controller::report(JobId id, const Error& error) {
  has_trouble_ = true;
  log_event(fmt::format("job {}: {}", to_string(id), error.message));
}

}  // namespace tuppence
