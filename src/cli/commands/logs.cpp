// tuppence logs

#include "base/json.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/job_text.h"
#include "cli/watch.h"

namespace tuppence {
namespace {

Result<Reply> logs(const Arguments& arguments) {
  const JobId id = TRY(arguments.job_id());
  Client client = TRY(connect_to_server());
  std::string gathered;
  const auto take = [&](std::string_view text) {
    if (arguments.wants_json()) {
      gathered += text;
    } else {
      print(StandardStream::kOutput, text);
    }
  };

  if (arguments.has("--follow")) {
    detach_on_interrupt(id, arguments.wants_json());
    remark(verdict_text(TRY(watch_job(client, id, {.on_log = take}))));
  } else {
    TRY(read_log(client, id, 0, take));
  }
  return Reply{.json = dump_json({{"id", id}, {"log", gathered}})};
}

}  // namespace

Command logs_command() {
  return {"logs",
          "Print the output of all of a job's attempts",
          {kJobIdParameter, {Parameter::Kind::kFlag, "-f,--follow", "Go on until the job is over"}},
          logs};
}

}  // namespace tuppence
