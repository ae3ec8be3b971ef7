// Slurm as a cluster whose one site is the submit host, with files that the nodes share.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "provider/remote/cluster.h"
#include "provider/slurm/partition.h"
#include "provider/slurm/slurm_jobs.h"
#include "provider/slurm/submit_host.h"

namespace tuppence {

/// The site's root. If it is relative, it is in the user's home.
std::string slurm_folder(const Fleet& fleet);

class SlurmCluster final : public Cluster {
 public:
  SlurmCluster(const Fleet& fleet, const Patron& patron);

  [[nodiscard]] ClusterTraits traits() const override;
  Result<Capacity> survey(const Patience& patience) override;
  Result<> request(const Demand& demand, const Patience& patience) override;
  Result<std::map<AttemptId, Grant>> poll(const Patience& patience) override;
  Result<> release(AttemptId attempt, const Patience& patience) override;
  Result<std::unique_ptr<Stream>> open_shell(const std::string& site, const std::string& script,
                                             const Patience& patience) override;

 private:
  Result<SlurmOptions> options_;
  std::string owner_;
  std::string folder_;
  SubmitHost host_;
  SlurmJobs jobs_;
  std::optional<Partition> partition_;  ///< As last surveyed.
  std::set<AttemptId> over_;            ///< As last polled. Their release spares the controller.
};

}  // namespace tuppence
