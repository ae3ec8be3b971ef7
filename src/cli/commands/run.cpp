// tuppence run

#include "base/json.h"
#include "cli/commands.h"
#include "cli/job_request.h"
#include "cli/job_text.h"
#include "cli/submit.h"
#include "cli/watch.h"

namespace tuppence {
namespace {

Result<Reply> run(const Arguments& arguments) {
  auto [client, id] = TRY(submit_job(arguments, std::nullopt));
  if (arguments.has("--detach")) {
    remark(fmt::format("Submitted. Follow it with: tuppence logs -f {}", to_string(id)));
    return Reply{dump_json({{"id", id}}), to_string(id) + "\n"};
  }

  detach_on_interrupt(id, arguments.wants_json());
  remark(fmt::format("Submitted job {}. Ctrl-C leaves it running.", to_string(id)));
  const StandardStream stream =
      arguments.wants_json() ? StandardStream::kErrors : StandardStream::kOutput;
  const JobView job =
      TRY(watch_job(client, id, {.on_log = [&](auto text) { print(stream, text); }}));
  remark(verdict_text(job));
  return Reply{dump_json(job), "", exit_status_of(job)};
}

}  // namespace

Command run_command() {
  using Kind = Parameter::Kind;
  return {"run", "Snapshot the code and run a job",
          job_parameters({
              kLargestFileParameter,
              {Kind::kFlag, "-d,--detach", "Print the job's id and return at once"},
              {Kind::kFlag, "-y,--yes", "Ask no questions (a local job raises none)"},
          }),
          run, /*takes_a_command=*/true};
}

}  // namespace tuppence
