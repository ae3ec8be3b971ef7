#include "provider/slurm/slurm_cluster.h"

#include "provider/slurm/batch_job.h"

namespace tuppence {

using namespace std::chrono_literals;

std::string slurm_folder(const Fleet& fleet) {
  return fleet.folder.empty() ? ".tuppence" : fleet.folder;
}

SlurmCluster::SlurmCluster(const Fleet& fleet, const Patron& patron)
    : options_(SlurmOptions::of(fleet)),
      owner_(patron.owner),
      folder_(slurm_folder(fleet)),
      host_(fleet),
      jobs_(owner_, folder_) {}

ClusterTraits SlurmCluster::traits() const {
  // The controller and the file system serve everyone on the cluster.
  return {.folder = folder_,
          .shared_site = "the submit host",
          .is_like_home = host_.is_this_machine(),
          .poll_while_changing = 500ms,
          .poll_interval = 5s,
          .survey_interval = 30s,
          .look_interval = 250ms,
          .longest_look_interval = 2s};
}

Result<Capacity> SlurmCluster::survey(const Patience& patience) {
  const SlurmOptions options = TRY(options_);
  partition_ = TRY(parse_partition(TRY(host_.run(partition_query(options), patience)), options));
  return capacity_of(*partition_);
}

Result<> SlurmCluster::request(const Demand& demand, const Patience& patience) {
  if (!partition_) TRY(survey(patience));
  const auto longest_job = partition_->longest_job;
  TRY(host_.run(jobs_.submission(demand.attempt, sbatch_command(demand, *options_, longest_job),
                                 batch_script(demand, *options_, longest_job, owner_)),
                patience));
  return {};
}

Result<std::map<AttemptId, Grant>> SlurmCluster::poll(const Patience& patience) {
  auto grants = jobs_.parse(TRY(host_.run(jobs_.query(), patience)));
  over_.clear();
  for (const auto& [attempt, grant] : grants) {
    if (grant.state == Grant::State::kOver) over_.insert(attempt);
  }
  return grants;
}

Result<> SlurmCluster::release(AttemptId attempt, const Patience& patience) {
  TRY(host_.run(over_.contains(attempt) ? jobs_.removal(attempt) : jobs_.cancellation(attempt),
                patience));
  return {};
}

Result<std::unique_ptr<Stream>> SlurmCluster::open_shell(const std::string& /*site*/,
                                                         const std::string& script,
                                                         const Patience& /*patience*/) {
  return host_.open_shell(script);
}

}  // namespace tuppence
