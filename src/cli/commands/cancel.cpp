// tuppence cancel

#include "base/json.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/job_text.h"
#include "cli/watch.h"

namespace tuppence {
namespace {

Result<Reply> cancel(const Arguments& arguments) {
  const JobId id = TRY(arguments.job_id());
  Client client = TRY(connect_to_server());
  TRY(client.cancel(id));
  const JobView job = TRY(watch_job(client, id));
  const char* lead = job.state == JobState::kCancelled ? "" : "There was nothing to cancel. ";
  return Reply{dump_json(job), lead + verdict_text(job) + "\n"};
}

}  // namespace

Command cancel_command() {
  return {"cancel", "End a job, and wait until its processes are gone", {kJobIdParameter}, cancel};
}

}  // namespace tuppence
