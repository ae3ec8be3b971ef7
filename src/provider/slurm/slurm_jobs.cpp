#include "provider/slurm/slurm_jobs.h"

#include <array>
#include <span>
#include <utility>

#include "base/process.h"
#include "base/text.h"
#include "provider/slurm/batch_job.h"
#include "provider/slurm/slurm_ending.h"

namespace tuppence {
namespace {

constexpr std::string_view kPrefix = "tuppence-";

/// If sbatch timed out, the controller may yet take the job, so the file stays.
constexpr std::string_view kSubmission = R"sh(mkdir -p {folder} && cd {folder} || exit
[ ! -e {output} ] || exit 0
(set -C; : >{output}) || exit
said=$(printf %s {script} | {sbatch} 2>&1) && exit
case $said in *"timed out"*) ;; *) rm -f {output} ;; esac
printf '%s\n' "$said" >&2
exit 1)sh";

constexpr std::string_view kQuery = R"sh(squeue --me --all --noheader --states=all \
  --Format='Name:|,JobID:|,State:|,PreemptTime:|,NodeList:|,Reason:' || exit
cd {folder} 2>/dev/null || exit 0
set -- {prefix}{owner}-*.out
[ ! -e "$1" ] || tail -v -n 20 "$@")sh";

bool is_over(const SlurmJob& job) {
  constexpr std::array kFinalStates{"",       "BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE",
                                    "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"};
  // A node's epilog may take minutes, which are no concern of ours.
  if (job.state == "COMPLETING") return job.output.find(kScriptIsOver) != std::string::npos;
  return contains(kFinalStates, job.state);
}

std::string awaited_by(const SlurmJob& job) {
  if (job.state == "CONFIGURING") return "Slurm: its nodes are starting";
  if (job.reason == "None") return "Slurm";
  const bool is_too_long =
      job.reason == "PartitionTimeLimit" || job.reason.find("MaxWall") != std::string::npos;
  return "Slurm: " + job.reason + (is_too_long ? " (the fleet needs a lower --time-limit)" : "");
}

Grant grant_of(const SlurmJob& job) {
  if (job.state == "PENDING" || job.state == "CONFIGURING") return {.remark = awaited_by(job)};
  Grant grant{.state = is_over(job) ? Grant::State::kOver : Grant::State::kRunning,
              .remark = job.state == "SUSPENDED" ? "Slurm has suspended it" : "",
              .ending = is_over(job) ? ending_of(job) : std::nullopt};
  for (const std::string& host : expand_host_list(job.nodes)) grant.nodes.push_back({.host = host});
  return grant;
}

/// The file's name, less ".out", if this is the line with which tail begins a file.
std::optional<std::string_view> heading_in(std::string_view line) {
  constexpr std::string_view kBefore = "==> ";
  constexpr std::string_view kAfter = ".out <==";
  if (!line.starts_with(kBefore) || !line.ends_with(kAfter)) return std::nullopt;
  return line.substr(kBefore.size(), line.size() - kBefore.size() - kAfter.size());
}

/// "08-10,12" is 08, 09, 10 and 12.
std::vector<std::string> expand_ranges(std::string_view ranges) {
  std::vector<std::string> numbers;
  for (const std::string_view range : split(ranges, ',')) {
    const auto ends = split(range, '-');
    const long last = parse_number<long>(ends.back()).value_or(-1);
    for (long number = parse_number<long>(ends.front()).value_or(0); number <= last; ++number) {
      numbers.push_back(fmt::format("{:0{}}", number, ends.front().size()));
    }
  }
  return numbers;
}

}  // namespace

SlurmJobs::SlurmJobs(std::string owner, const fs::path& root)
    : owner_(std::move(owner)),
      folder_((root.is_absolute() ? "" : "~/") + shell_command({root / "slurm"})) {}

std::string SlurmJobs::submission(AttemptId attempt, std::vector<std::string> sbatch,
                                  const std::string& batch_script) const {
  const std::string output = name_of(attempt) + ".out";
  sbatch.insert(sbatch.end(), {"--job-name=" + name_of(attempt), "--output=" + output,
                               "--error=" + output, "--open-mode=append"});
  return fmt::format(kSubmission, fmt::arg("folder", folder_), fmt::arg("output", output),
                     fmt::arg("script", shell_command({batch_script})),
                     fmt::arg("sbatch", shell_command(sbatch)));
}

std::string SlurmJobs::query() const {
  return fmt::format(kQuery, fmt::arg("folder", folder_), fmt::arg("prefix", kPrefix),
                     fmt::arg("owner", owner_));
}

std::map<AttemptId, Grant> SlurmJobs::parse(std::string_view answer) const {
  std::map<AttemptId, SlurmJob> jobs;
  std::map<AttemptId, std::string> outputs;
  std::optional<AttemptId> being_read;
  for (const std::string_view line : split(answer, '\n')) {
    const auto cells = split(line, '|');
    if (const auto name = heading_in(line)) {
      being_read = attempt_of(*name);
      if (being_read) outputs.try_emplace(*being_read);
    } else if (being_read) {
      if (!line.empty()) outputs[*being_read].append(line).append("\n");
    } else if (const auto attempt = attempt_of(cells[0]); attempt && cells.size() >= 6) {
      jobs[*attempt] = {.id = std::string(cells[1]),
                        .state = std::string(cells[2]),
                        .is_preempted = cells[3].find(':') != std::string_view::npos,
                        .nodes = std::string(cells[4]),
                        .reason = std::string(trim(cells[5]))};
    }
  }
  for (const auto& [attempt, output] : outputs) jobs[attempt].output = output;

  std::map<AttemptId, Grant> grants;
  for (const auto& [attempt, job] : jobs) {
    if (!is_over(job) || outputs.contains(attempt)) grants[attempt] = grant_of(job);
  }
  return grants;
}

std::string SlurmJobs::cancellation(AttemptId attempt) const {
  return fmt::format("scancel --me --name={} && {}", name_of(attempt), removal(attempt));
}

std::string SlurmJobs::removal(AttemptId attempt) const {
  return fmt::format("rm -f {}/{}.out", folder_, name_of(attempt));
}

std::string SlurmJobs::name_of(AttemptId attempt) const {
  return std::string(kPrefix) + attempt_name(owner_, attempt);
}

std::optional<AttemptId> SlurmJobs::attempt_of(std::string_view name) const {
  if (!name.starts_with(kPrefix)) return std::nullopt;
  return attempt_named(owner_, name.substr(kPrefix.size()));
}

std::vector<std::string> expand_host_list(std::string_view list) {
  std::vector<std::string> hosts;
  for (const std::string_view run : split(list, ']')) {  // ",gpu1,n[08-10"
    const auto halves = split(run, '[');
    const auto names = split(halves.front(), ',');
    for (const std::string_view name : std::span(names).first(names.size() - 1)) {
      if (!name.empty()) hosts.emplace_back(name);
    }
    const std::string last(names.back());
    if (halves.size() > 1) {
      for (const std::string& number : expand_ranges(halves[1])) hosts.push_back(last + number);
    } else if (!last.empty()) {
      hosts.push_back(last);
    }
  }
  return hosts;
}

}  // namespace tuppence
