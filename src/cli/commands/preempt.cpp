// tuppence preempt

#include "base/json.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/watch.h"
#include "job/lifecycle.h"

namespace tuppence {
namespace {

Result<Reply> preempt(const Arguments& arguments) {
  const JobId id = TRY(arguments.job_id());
  const bool with_notice = !arguments.has("--no-notice");
  Client client = TRY(connect_to_server());
  JobView job = TRY(client.preempt(id, with_notice));
  const std::size_t attempt = job.attempts.size();
  if (with_notice) {
    return Reply{dump_json(job), fmt::format("Job {} has notice: attempt {} ends within {}.\n",
                                             to_string(id), attempt, to_string(kPreemptionGrace))};
  }
  const auto has_ended = [&](const JobView& now) {
    return now.attempts[attempt - 1].outcome.has_value();
  };
  job = TRY(watch_job(client, id, {.until = has_ended}));
  return Reply{dump_json(job),
               fmt::format("Attempt {} of job {} has ended.\n", attempt, to_string(id))};
}

}  // namespace

Command preempt_command() {
  return {"preempt",
          "Take a job's machine away, as a cloud would; the job then resumes",
          {kJobIdParameter, {Parameter::Kind::kFlag, "--no-notice", "Give it no time to save"}},
          preempt};
}

}  // namespace tuppence
