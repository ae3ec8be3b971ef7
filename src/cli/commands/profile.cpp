// tuppence profile

#include "base/json.h"
#include "cli/commands.h"
#include "cli/job_request.h"
#include "cli/job_text.h"
#include "cli/submit.h"
#include "cli/watch.h"
#include "job/job_values.h"

namespace tuppence {
namespace {

constexpr Duration kDefaultLength = std::chrono::seconds(20);

std::string measurement_text(const Measurement& measured) {
  const auto rate = [](std::optional<double> per_second) {
    return per_second ? fmt::format("{:.{}f}", *per_second, *per_second < 10 ? 2 : 0) : "";
  };
  std::vector<std::vector<std::string>> rows{
      {"Measured on", to_string(measured.used)},
      {"Start-up", to_string(measured.startup)},
      {"Steps a second", rate(measured.steps_per_s)},
      {"Samples a second", rate(measured.samples_per_s)},
      {"Steps in all", measured.total_steps ? std::to_string(*measured.total_steps) : ""},
      {"Whole job here", measured.seconds ? to_string(*measured.seconds) : ""},
  };
  std::erase_if(rows, [](const auto& row) { return row.back().empty(); });
  return format_table(rows);
}

Result<Reply> profile(const Arguments& arguments) {
  const Duration length =
      TRY(arguments.parsed("--seconds", parse_time_limit)).value_or(kDefaultLength);
  auto [client, id] = TRY(submit_job(arguments, length));
  detach_on_interrupt(id, arguments.wants_json());
  remark(fmt::format("Timing the script for {} from its first step, as job {}.", to_string(length),
                     to_string(id)));

  const JobView job = TRY(watch_job(client, id));
  if (job.state != JobState::kSucceeded) {
    return failure("the profile did not finish")
        .with_remedy("{}\n{}For the whole log: tuppence logs {}", verdict_text(job),
                     TRY(last_lines_text(client, job)), to_string(id));
  }
  const auto measured = TRY(client.measurement(id));
  if (!measured) {
    return failure("the script reported only one step in {}", to_string(length))
        .with_remedy("Call tuppence.progress() more often, or raise --seconds.");
  }
  return Reply{dump_json(*measured), measurement_text(*measured)};
}

}  // namespace

Command profile_command() {
  return {"profile", "Time a job's script for a short while",
          job_parameters({
              kLargestFileParameter,
              {Parameter::Kind::kOptional, "--seconds", "For how long (default: 20)", "N"},
          }),
          profile, /*takes_a_command=*/true};
}

}  // namespace tuppence
