#include "provider/slurm/slurm_checkup.h"

#include <algorithm>
#include <array>

#include "base/process.h"
#include "base/text.h"
#include "provider/slurm/batch_job.h"
#include "provider/slurm/slurm_cluster.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;
using Level = Finding::Level;

/// Slurm's commands try a silent controller for up to 20 s before they say so.
constexpr Duration kPatience = 30s;

constexpr const char* kListMissingPrograms =
    "for name in sbatch srun squeue sinfo scancel scontrol; do command -v $name >/dev/null || "
    "printf '\\nmissing %s' $name; done";

/// What a script printed last. A login script may print lines of its own before.
std::string last_line(std::string_view text) { return std::string(split(trim(text), '\n').back()); }

class Examination {
 public:
  Examination(const Fleet& fleet, SlurmOptions options)
      : fleet_(&fleet), options_(std::move(options)), host_(fleet) {}

  Checkup run() && {
    if (note("programs", programs()) && note("controller", controller()) &&
        note("partition", partition())) {
      warn_of_partition();
      note("sbatch", trial());
      note("folder", folder());
    }
    return std::move(checkup_);
  }

 private:
  bool note(const char* subject, const Result<std::string>& result) {
    if (result) {
      checkup_.findings.push_back({Level::kGood, subject, *result});
    } else {
      checkup_.add(subject, result.error());
      if (checkup_.capacity.hosts.empty()) checkup_.capacity.trouble = result.error().message;
    }
    return result.has_value();
  }

  [[nodiscard]] Result<std::string> ask(const std::string& script) const {
    return host_.run(script, {kPatience});
  }

  [[nodiscard]] Result<std::string> programs() const {
    const std::string answer = TRY(ask(kListMissingPrograms));
    std::vector<std::string_view> missing;
    for (const std::string_view line : split(answer, '\n')) {
      if (line.starts_with("missing ")) missing.push_back(split(line, ' ').back());
    }
    if (missing.empty()) return "Slurm's commands are installed";
    return not_found("cannot find {}", join(missing, ", "))
        .with_remedy("{}", host_.is_this_machine()
                               ? "Add the fleet with Slurm on your PATH, or name the cluster's "
                                 "login node with --ssh."
                               : "Put Slurm on the PATH in your ~/.profile on the login node.");
  }

  Result<std::string> controller() {
    const auto answer = ask(partition_query(options_) + " && sinfo --version");
    if (!answer) {
      return answer.error().with_remedy(
          "See what `scontrol ping` says there. If Slurm needs SLURM_CONF, set it and add the "
          "fleet again.");
    }
    nodes_ = *answer;
    return last_line(nodes_) + " answers";
  }

  Result<std::string> partition() {
    partition_ = TRY(parse_partition(nodes_, options_));
    checkup_.capacity = capacity_of(partition_);
    const auto has_gpus = [](const Host& host) { return !host.machine.gpus.empty(); };
    const std::string name = join(partition_.names, ",");
    if (!options_.gpus.type.empty() && std::ranges::none_of(partition_.hosts, has_gpus)) {
      return not_found("{} has no GPU of the type {}", name, options_.gpus.type)
          .with_remedy("Give --gres a type that `sinfo --format=%G` lists.");
    }
    const auto longest = partition_.longest_job;
    return fmt::format("{} has {}, and {}", name, count_of(partition_.hosts.size(), "node"),
                       longest ? "a time limit of " + to_string(*longest) : "no time limit");
  }

  void warn_of_partition() {
    const auto warn = [&](const Error& error) {
      checkup_.add("partition", error, Level::kWarning);
    };
    if (!partition_.is_up) {
      warn(failure("{}", checkup_.capacity.trouble)
               .with_remedy("Jobs wait until it is. Ask the cluster's administrators."));
    }
    const auto has_trouble = [](const Host& host) { return !host.trouble.empty(); };
    if (const auto count = std::ranges::count_if(partition_.hosts, has_trouble)) {
      warn(failure("{} cannot take jobs", count_of(count, "node"))
               .with_remedy("`tuppence machines` says why. Ask the cluster's administrators."));
    }
    if (partition_.longest_job && options_.time_limit > partition_.longest_job) {
      warn(failure("its time limit is shorter than --time-limit, so it is the one that counts")
               .with_remedy("For longer attempts, choose another --partition."));
    }
  }

  /// Many partitions with GPUs refuse a job that asks for none.
  [[nodiscard]] Result<std::string> trial() const {
    const auto submit = [&](const Demand& demand) {
      return ask(shell_command(sbatch_command(demand, options_, partition_.longest_job)) +
                 " --test-only --wrap=true");
    };
    const auto plain = submit({});
    if (plain) return "it would accept a job";
    if (submit({.share = {.gpus = {Gpu{}}}})) return "it would accept a job that asks for a GPU";
    if (!partition_.is_up ||
        std::ranges::none_of(partition_.hosts, &std::string::empty, &Host::trouble)) {
      return "it cannot try a job until a node is up";
    }
    return plain.error().with_remedy(
        "Check --account, --qos, --time-limit and --sbatch. Where the cluster has accounts, "
        "`sacctmgr show associations user=$USER` lists yours.");
  }

  Result<std::string> folder() {
    const auto open_shell = [&](const std::string& script, const Patience&) {
      return host_.open_shell(script);
    };
    Site site(open_shell, slurm_folder(*fleet_), {});
    const auto paths = site.paths();
    if (!paths) {
      return paths.error().with_remedy(
          "Give a --folder that you can write to and run programs from, and that the nodes see.");
    }
    const std::string root = paths->root;
    const std::string answer = last_line(
        TRY(ask(fmt::format("echo $(uname -n) $(stat -f -c %T {})", shell_command({root})))));
    const std::string computer = answer.substr(0, answer.find_first_of(". "));
    const std::string_view file_system = split(answer, ' ').back();
    constexpr std::array kOwnDisks{"ext2/ext3", "xfs", "btrfs", "zfs", "tmpfs", "overlayfs"};
    if (contains(kOwnDisks, file_system) && partition_.computers != std::set{computer}) {
      checkup_.add("folder",
                   failure("{} is on a disk of {} itself ({})", root, computer, file_system)
                       .with_remedy("Unless the nodes mount it at the same path, add the fleet "
                                    "with a --folder on a shared file system."),
                   Level::kWarning);
    }
    return root + " can hold jobs";
  }

  const Fleet* fleet_;
  SlurmOptions options_;
  SubmitHost host_;
  std::string nodes_;
  Partition partition_;
  Checkup checkup_;
};

}  // namespace

Checkup examine_slurm(const Fleet& fleet, const Patron& /*patron*/) {
  const auto options = SlurmOptions::of(fleet);
  if (options) return Examination(fleet, *options).run();
  Checkup checkup;
  checkup.add("options", options.error());
  return checkup;
}

}  // namespace tuppence
