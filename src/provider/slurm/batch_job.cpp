#include "provider/slurm/batch_job.h"

#include <algorithm>
#include <cmath>

#include "base/process.h"
#include "base/text.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;
using std::chrono::minutes;
using std::chrono::seconds;

/// Slurm may warn a minute early, and an attempt whose timeout has passed needs time to pack up.
constexpr minutes kSlack = 2min;

/// The agents are the tasks of one step. This script has to outlast them, since its end is the
/// job's. srun has a session of its own because a SIGTERM to our group would make it kill them.
constexpr std::string_view kScript = R"sh(#!/bin/sh
executable={executable}
notice={notice}
set -- {folders}
trap 'echo {time_is_nearly_up}; echo {grace} >"$notice.new"; mv "$notice.new" "$notice"' USR1
trap ': >>"$notice"' TERM

if scontrol show config | grep -Eiq 'proctrack/linuxproc|SignalChildrenProcesses *= *yes'; then
  export TUPPENCE_SIGTERM_HITS_ALL=1
fi
if [ $# -gt 1 ]; then
  first=$(scontrol show hostnames | head -n 1)
  addresses=$(scontrol show node "$first" | sed -n 's/.*NodeAddr=\([^ ]*\).*/\1/p')
  [ "$first" != "$SLURMD_NODENAME" ] || addresses="$addresses $(hostname -I 2>/dev/null)"
  export TUPPENCE_LEADER="$(echo $addresses "$first" | tr ' ' ,)"
fi

setsid srun --nodes=$# --ntasks=$# --export=ALL --mpi=none --cpu-bind=none --wait=0 \
  --kill-on-bad-exit=1 /bin/sh -c 'shift "$SLURM_NODEID"; exec "$0" agent "$1"' "$executable" "$@" &
while wait $!; status=$?; kill -0 $! 2>/dev/null; do :; done
for folder; do
  if [ $status != 0 ] && [ ! -e "$folder/journal" ]; then echo {agent_never_started}; break; fi
done
echo {script_is_over}
exit $status
)sh";

/// How long before the limit the job is told, which is how long it has for its checkpoint.
seconds warning_time(std::optional<Duration> limit) {
  if (!limit) return 1min;  // Slurm's default applies, which may be short.
  return std::clamp<seconds>(std::chrono::ceil<seconds>(*limit / 20), 10s, 5min);
}

/// A job's timeout is the agent's to enforce, so Slurm's warning has to come after it.
std::optional<minutes> time_limit(const Demand& demand, const SlurmOptions& options,
                                  std::optional<Duration> longest_job) {
  std::vector<Duration> limits;
  if (const auto left = demand.time_left) limits.push_back(*left + warning_time(left) + kSlack);
  if (options.time_limit) limits.push_back(*options.time_limit);
  if (longest_job) limits.push_back(*longest_job);
  if (limits.empty()) return std::nullopt;
  return std::chrono::ceil<minutes>(std::ranges::min(limits));
}

/// A job that will take any GPU names no type, so that it gets the first to come free.
std::string gres_for(const Demand& demand, const SlurmOptions& options) {
  const std::vector<Gpu>& gpus = demand.share.gpus;
  const bool is_choosy = !demand.needs.gpu_model.empty() || demand.needs.gpu_memory;
  const std::string type = is_choosy && !gpus.empty() ? gres_type_of(gpus[0]) : options.gpus.type;
  const auto count = gpus.empty() ? options.gpus.count.value_or(0) : std::ssize(gpus);
  std::vector<std::string> entries = options.other_gres;
  if (count > 0) entries.push_back(fmt::format("gpu:{}{}{}", type, type.empty() ? "" : ":", count));
  return join(entries, ",");
}

std::string as_comment(std::string title) {
  const auto is_control = [](unsigned char letter) { return letter < ' '; };
  std::ranges::replace_if(title, is_control, ' ');
  return title.size() <= 200 ? title : "";
}

bool sets_memory(std::string_view option) {
  return option.starts_with("--mem=") || option.starts_with("--mem-per-");
}

}  // namespace

std::vector<std::string> sbatch_command(const Demand& demand, const SlurmOptions& options,
                                        std::optional<Duration> longest_job) {
  std::vector<std::string> words{"sbatch", "--export=ALL"};
  const auto add = [&](std::string_view name, const std::string& value) {
    if (!value.empty()) words.push_back(fmt::format("{}={}", name, value));
  };
  // Of two that disagree the later counts, so the user's come after defaults and before needs.
  add("--comment", as_comment(demand.title));
  for (const std::string& option : options.for_sbatch) {
    if (!demand.needs.memory || !sets_memory(option)) words.push_back(option);
  }
  add("--partition", options.partition);
  add("--account", options.account);
  add("--qos", options.qos);
  add("--nodes", std::to_string(demand.nodes));
  add("--ntasks-per-node", "1");
  add("--gres", gres_for(demand, options));
  if (const auto cpus = demand.needs.cpus) {
    add("--cpus-per-task", std::to_string(std::lround(std::ceil(*cpus))));
  }
  if (const auto memory = demand.needs.memory; memory > Bytes{}) {
    add("--mem", fmt::format("{}M", (memory->count + (1 << 20) - 1) >> 20));
  }
  const auto limit = time_limit(demand, options, longest_job);
  if (limit) add("--time", std::to_string(limit->count()));
  add("--signal", fmt::format("B:USR1@{}", warning_time(limit).count()));
  words.emplace_back("--no-requeue");
  return words;
}

std::string batch_script(const Demand& demand, const SlurmOptions& options,
                         std::optional<Duration> longest_job, const std::string& owner) {
  std::vector<std::string> folders;
  folders.reserve(demand.nodes);
  for (int rank = 0; rank < demand.nodes; ++rank) {
    folders.push_back(demand.shared.root / attempt_folder(owner, demand.attempt, rank));
  }
  return fmt::format(
      kScript, fmt::arg("executable", shell_command({demand.shared.executable})),
      fmt::arg("notice", shell_command({AttemptFolder{folders.front()}.notice()})),
      fmt::arg("folders", shell_command(folders)), fmt::arg("time_is_nearly_up", kTimeIsNearlyUp),
      fmt::arg("grace", warning_time(time_limit(demand, options, longest_job)).count()),
      fmt::arg("agent_never_started", kAgentNeverStarted),
      fmt::arg("script_is_over", kScriptIsOver));
}

}  // namespace tuppence
