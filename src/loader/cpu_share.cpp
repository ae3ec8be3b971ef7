#include "loader/cpu_share.h"

#include <algorithm>
#include <cmath>

#include <unistd.h>

#include "base/process_limits.h"
#include "base/text.h"

namespace tuppence {
namespace {

std::string_view text_of(const Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  return found == environment.end() ? std::string_view() : found->second;
}

std::optional<int> positive(std::string_view text) {
  const auto number = parse_number<int>(text);
  return number > 0 ? number : std::nullopt;
}

/// Only a step's own variable counts: a batch script has the job's, and is one process. It reads
/// "4(x2),3" for 4 tasks on each of two nodes and 3 on a third.
std::optional<int> slurm_tasks_here(const Environment& environment) {
  int node = positive(text_of(environment, "SLURM_NODEID")).value_or(0);
  for (std::string_view run : split(text_of(environment, "SLURM_STEP_TASKS_PER_NODE"), ',')) {
    if (run.ends_with(')')) run.remove_suffix(1);
    const std::size_t times = run.find("(x");
    node -= times == std::string_view::npos ? 1 : positive(run.substr(times + 2)).value_or(1);
    if (node < 0) return positive(run.substr(0, times));
  }
  return std::nullopt;
}

struct Launch {
  int ranks = 1;
  int cpus = 1;
};

/// torchrun comes first, since the other two may have started it.
Launch launch_of(const Environment& environment, const NodeCpus& cpus) {
  if (const auto ranks = positive(text_of(environment, "LOCAL_WORLD_SIZE"))) {
    return {*ranks, std::max(cpus.own, cpus.parents)};
  }
  const int allotted = positive(text_of(environment, "SLURM_CPUS_ON_NODE")).value_or(cpus.online);
  if (const auto ranks = positive(text_of(environment, "OMPI_COMM_WORLD_LOCAL_SIZE"))) {
    return {*ranks, allotted};
  }
  if (const auto ranks = slurm_tasks_here(environment)) return {*ranks, allotted};
  return {1, cpus.own};
}

}  // namespace

NodeCpus node_cpus() {
  return {.online = static_cast<int>(::sysconf(_SC_NPROCESSORS_ONLN)),
          .own = cpus_allowed_to(0),
          .parents = cpus_allowed_to(::getppid()),
          .quota = Cgroups().cpu_quota()};
}

int cpu_share(const Environment& environment, const NodeCpus& cpus) {
  const auto [ranks, launched_on] = launch_of(environment, cpus);
  const double shared = std::min<double>(launched_on, cpus.quota.value_or(launched_on));
  return std::clamp(static_cast<int>(std::ceil(shared)) / ranks, 1, cpus.own);
}

}  // namespace tuppence
