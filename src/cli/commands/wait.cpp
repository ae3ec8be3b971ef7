// tuppence wait

#include "base/json.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/job_text.h"
#include "cli/watch.h"

namespace tuppence {
namespace {

Result<Reply> wait(const Arguments& arguments) {
  const JobId id = TRY(arguments.job_id());
  Client client = TRY(connect_to_server());
  detach_on_interrupt(id, arguments.wants_json());
  const JobView job = TRY(watch_job(client, id));
  return Reply{dump_json(job), verdict_text(job) + "\n" + TRY(last_lines_text(client, job)),
               exit_status_of(job)};
}

}  // namespace

Command wait_command() {
  return {"wait", "Wait for a job to end, and exit with its status", {kJobIdParameter}, wait};
}

}  // namespace tuppence
