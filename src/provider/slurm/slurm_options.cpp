#include "provider/slurm/slurm_options.h"

#include <array>

#include "base/text.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

struct Reserved {
  std::string_view spellings;
  std::string_view remedy;
};

constexpr auto kReserved = std::to_array<Reserved>({
    {"-p --partition", "Use --partition."},
    {"-t --time", "Use --time-limit."},
    {"--gres -G --gpus --gpus-per-node --gpus-per-task", "Use --gres, or `gpu` in the job file."},
    {"-N --nodes -n --ntasks --ntasks-per-node", "Use `nodes` in the job file."},
    {"-J --job-name -o --output -e --error --open-mode -D --chdir --signal --requeue -k --no-kill "
     "-a --array -M --clusters -W --wait --wrap --test-only",
     "Tuppence could not follow a job that had it."},
});

Result<> check_for_sbatch(std::string_view option) {
  if (!option.starts_with('-')) {
    return bad_input("'{}' is not an option of sbatch", option)
        .with_remedy("Write each in one word, as in --sbatch=--constraint=ib.");
  }
  const std::string_view name =
      option.substr(0, option.starts_with("--") ? option.find_first_of("= ") : 2);
  for (const Reserved& reserved : kReserved) {
    if (contains(split(reserved.spellings, ' '), name)) {
      return bad_input("--sbatch cannot pass {}", name).with_remedy("{}", reserved.remedy);
    }
  }
  return {};
}

}  // namespace

Result<SlurmOptions> SlurmOptions::of(const Fleet& fleet) {
  const GresList gres = parse_gres(fleet.option("--gres"));
  if (gres.gpus.size() > 1) {
    return bad_input("--gres names several kinds of GPU")
        .with_remedy("Name one, or none: each job then chooses with `gpu`.");
  }
  SlurmOptions options{.partition = fleet.option("--partition"),
                       .account = fleet.option("--account"),
                       .qos = fleet.option("--qos"),
                       .gpus = gres.gpus.empty() ? GpuGres{} : gres.gpus.front(),
                       .other_gres = gres.others,
                       .for_sbatch = fleet.all("--sbatch")};
  if (const std::string limit = fleet.option("--time-limit"); !limit.empty()) {
    options.time_limit = TRY(at("--time-limit", parse_duration(limit)));
    if (*options.time_limit < 1min) {
      return bad_input("--time-limit is {}, and Slurm counts in minutes",
                       to_string(*options.time_limit))
          .with_remedy("Write a number and a unit, such as 30m or 4h.");
    }
  }
  for (const std::string& option : options.for_sbatch) TRY(check_for_sbatch(option));
  return options;
}

}  // namespace tuppence
