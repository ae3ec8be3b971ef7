// One namespace of a Kubernetes cluster. Each attempt is an Indexed Job, whose pods only wait until
// a shell brings them the agent.
#pragma once

#include <map>
#include <string>

#include "provider/kubernetes/api_server.h"
#include "provider/kubernetes/job_status.h"
#include "provider/remote/cluster.h"

namespace tuppence::kubernetes {

class KubernetesCluster final : public Cluster {
 public:
  KubernetesCluster(const Fleet& fleet, std::string owner)
      : fleet_(fleet), owner_(std::move(owner)), api_(fleet) {}

  [[nodiscard]] ClusterTraits traits() const override;
  Result<Capacity> survey(const Patience& patience) override;
  Result<> request(const Demand& demand, const Patience& patience) override;
  Result<std::map<AttemptId, Grant>> poll(const Patience& patience) override;
  Result<> release(AttemptId attempt, const Patience& patience) override;
  Result<std::unique_ptr<Stream>> open_shell(const std::string& site, const std::string& script,
                                             const Patience& patience) override;

  /// Has the API server judge the Job for a demand, without making it. Gives its warning, if any.
  Result<std::string> rehearse(const Demand& demand, const Patience& patience);

  ApiServer& api() { return api_; }

 private:
  [[nodiscard]] Result<Json> manifest_for(Demand demand) const;
  [[nodiscard]] std::optional<AttemptId> attempt_of(const Json& job_or_pod) const;
  void add_refusals(std::map<AttemptId, JobStatus>& jobs, const Patience& patience);

  Fleet fleet_;
  std::string owner_;
  ApiServer api_;
  std::map<AttemptId, Grant> grants_;  ///< As of the last poll.
};

}  // namespace tuppence::kubernetes
