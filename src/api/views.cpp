#include "api/views.h"

#include "base/json.h"

namespace tuppence {

TUPPENCE_JSON_FIELDS(AttemptView, number, fleet, hosts, outcome, exit_code, reason, started_at,
                     ended_at, checkpoints, resumed);
TUPPENCE_JSON_FIELDS(JobView, id, name, purpose, state, reason, stalled, exit_code, command, params,
                     data, store, cost_usd, submitted_at, started_at, ended_at, progress, latest,
                     attempts);
TUPPENCE_JSON_FIELDS(HostView, fleet, name, machine, free, trouble, jobs);
TUPPENCE_JSON_FIELDS(FleetView, name, kind, store, machine, hosts, trouble, is_refreshing,
                     is_clearing);
TUPPENCE_JSON_FIELDS(ServerView, pid, url, version);
TUPPENCE_JSON_FIELDS(OutputView, path, url_path, bytes, executable, attempt);

namespace {

AttemptView view_of(const Attempt& attempt) {
  AttemptView view{.number = attempt.number,
                   .fleet = attempt.fleet,
                   .hosts = attempt.hosts,
                   .started_at = attempt.started_at,
                   .ended_at = attempt.ended_at,
                   .checkpoints = attempt.checkpoints,
                   .resumed = attempt.resumed};
  if (attempt.ending) {
    view.outcome = attempt.ending->outcome;
    view.exit_code = attempt.ending->exit_code;
    view.reason = attempt.ending->reason;
  }
  return view;
}

}  // namespace

JobView view_of(const Job& job) {
  // The cost stays zero, since every fleet is the user's own.
  JobView view{.id = job.id,
               .name = job.spec.name,
               .purpose = job.profile_for ? "profile" : "run",
               .state = job.state,
               .reason = job.reason,
               .exit_code = job.exit_code,
               .command = job.spec.run,
               .params = job.spec.params,
               .data = job.spec.data,
               .submitted_at = job.submitted_at,
               .ended_at = job.ended_at,
               .progress = job.progress};
  if (!job.place.empty()) view.store = job.place;
  for (const Attempt& attempt : job.attempts) view.attempts.push_back(view_of(attempt));
  if (!job.attempts.empty()) view.started_at = job.attempts.front().started_at;
  return view;
}

}  // namespace tuppence
