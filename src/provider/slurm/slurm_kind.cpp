#include "provider/slurm/slurm_kind.h"

#include <utility>

#include "provider/slurm/slurm_checkup.h"
#include "provider/slurm/slurm_cluster.h"

namespace tuppence {
namespace {

Result<> settle(Fleet& fleet) {
  TRY(SlurmOptions::of(fleet));
  const std::size_t logins = fleet.all("--ssh").size();
  if (logins > 1) return bad_input("with --slurm, --ssh takes one host: the login node");
  if (logins == 1) return check_ssh_options(fleet);
  if (!fleet.option("--ssh-config").empty()) return bad_input("--ssh-config needs --ssh");
  return {};
}

std::unique_ptr<Provider> open(const Fleet& fleet, const Patron& patron, Capacity last_seen) {
  return provider_for(std::make_unique<SlurmCluster>(fleet, patron), fleet, patron,
                      std::move(last_seen));
}

}  // namespace

FleetKind slurm_kind() {
  using enum FleetOption::Takes;
  return {
      .name = "slurm",
      .options = {{kNothing, "--slurm", "A Slurm cluster, through sbatch"},
                  kSshOption,
                  kSshConfigOption,
                  {kValue, "--partition", "Slurm's partition", "NAME"},
                  {kValue, "--account", "The Slurm account to charge", "NAME"},
                  {kValue, "--qos", "Slurm's quality of service", "NAME"},
                  {kValue, "--gres", "The type of GPU to ask Slurm for, as in gpu:a100", "GRES"},
                  {kValue, "--time-limit", "The longest Slurm job to ask for, as in 4h", "TIME"},
                  {kValues, "--sbatch", "More for sbatch, as in --sbatch=--exclusive", "OPTION"}},
      // Not SLURM_*: that would take in a token, and the job in which the fleet was added.
      .variables = {"SLURM_CONF", "SLURM_CONF_SERVER", "SBATCH_*", "LD_LIBRARY_PATH",
                    "SSH_AUTH_SOCK", "KRB5CCNAME"},
      .settle = settle,
      .examine = examine_slurm,
      .open = open};
}

}  // namespace tuppence
