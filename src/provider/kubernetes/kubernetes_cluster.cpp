#include "provider/kubernetes/kubernetes_cluster.h"

#include <algorithm>
#include <utility>

#include "provider/kubernetes/document.h"
#include "provider/kubernetes/manifest.h"
#include "provider/kubernetes/node_list.h"
#include "provider/kubernetes/options.h"
#include "provider/kubernetes/pod_shell.h"

namespace tuppence::kubernetes {
namespace {

/// The API server answers from its cache, which costs it far less.
constexpr const char* kCached = "resourceVersion=0";

/// A misspelt field of the pod template would otherwise be dropped without a word.
constexpr const char* kStrictly = "fieldValidation=Strict";

constexpr const char* kAutoscalerStatus =
    "/api/v1/namespaces/kube-system/configmaps/cluster-autoscaler-status";

std::string selecting(const char* label, const std::string& value) {
  return "labelSelector=" + percent_encode(fmt::format("{}={}", label, value));
}

std::string where(std::string_view fields) { return "fieldSelector=" + percent_encode(fields); }

}  // namespace

ClusterTraits KubernetesCluster::traits() const {
  return {.ground = Ground::kContainer, .folder = root_in_pods(fleet_)};
}

Result<Capacity> KubernetesCluster::survey(const Patience& patience) {
  Capacity capacity{.has_scheduler = true,
                    .is_open_ended = true,
                    .needs_image = fleet_.option(kImageOption).empty()};
  const ApiAnswer pods =
      TRY(api_.get(fmt::format("{}?{}&{}", api_.pods(), kCached,
                               where("status.phase!=Succeeded,status.phase!=Failed")),
                   patience));
  const auto listed = api_.get(fmt::format("/api/v1/nodes?{}", kCached), patience);
  if (!listed && listed.error().kind == ErrorKind::kFailed) return listed.error();
  if (!listed) return capacity;

  const Json& nodes = field(listed->body, {"items"});
  capacity.hosts = hosts_of(nodes, field(pods.body, {"items"}), TRY(read_pod_template(fleet_)));
  capacity.is_open_ended = fleet_.options.contains(kAutoscalesOption) || capacity.hosts.empty() ||
                           shows_autoscaler(nodes) || api_.get(kAutoscalerStatus, patience);
  return capacity;
}

Result<> KubernetesCluster::request(const Demand& demand, const Patience& patience) {
  const auto made =
      api_.post(fmt::format("{}?{}", api_.jobs(), kStrictly), TRY(manifest_for(demand)), patience);
  if (made) return {};
  Error error = made.error();
  if (error.kind == ErrorKind::kConflict && mentions(error.message, {"already exists"})) return {};
  if (error.kind == ErrorKind::kConflict || is_quota_busy(error.message)) {
    error.kind = ErrorKind::kFailed;
  }
  return error;
}

Result<std::string> KubernetesCluster::rehearse(const Demand& demand, const Patience& patience) {
  const std::string target = fmt::format("{}?{}&dryRun=All", api_.jobs(), kStrictly);
  return TRY(api_.post(target, TRY(manifest_for(demand)), patience)).warning;
}

Result<std::map<AttemptId, Grant>> KubernetesCluster::poll(const Patience& patience) {
  // In this order, a Job is never seen to have failed before the pod that made it fail.
  const std::string ours = "?" + selecting(kOwnerLabel, owner_);
  const ApiAnswer jobs = TRY(api_.get(api_.jobs() + ours, patience));
  const ApiAnswer pods = TRY(api_.get(api_.pods() + ours, patience));

  std::map<AttemptId, JobStatus> statuses;
  for (const Json& job : field(jobs.body, {"items"})) {
    if (const auto attempt = attempt_of(job)) statuses[*attempt].job = job;
  }
  for (const Json& pod : field(pods.body, {"items"})) {
    // Someone else may have deleted the Job. Its pods then still have a checkpoint to hand in.
    const auto attempt = attempt_of(pod);
    if (!attempt || !(statuses.contains(*attempt) || grants_.contains(*attempt))) continue;
    statuses[*attempt].pods.push_back(read_pod_status(pod, pods.time));
  }
  add_refusals(statuses, patience);

  const Duration gathering = TRY(gathering_time(fleet_));
  std::map<AttemptId, Grant> grants;
  for (const auto& [attempt, status] : statuses) {
    grants[attempt] = grant_for(status, grants_[attempt], pods.time, gathering);
  }
  return grants_ = std::move(grants);
}

Result<> KubernetesCluster::release(AttemptId attempt, const Patience& patience) {
  // The pods go first, or they would get their whole grace period. With none at all, they would
  // leave the scheduler's books while their processes still ran.
  TRY(api_.remove(fmt::format("{}?gracePeriodSeconds=1&{}", api_.pods(),
                              selecting(kAttemptLabel, attempt_name(owner_, attempt))),
                  patience));
  TRY(api_.remove(
      fmt::format("{}/{}?propagationPolicy=Background", api_.jobs(), job_name(owner_, attempt)),
      patience));
  grants_.erase(attempt);
  return {};
}

Result<std::unique_ptr<Stream>> KubernetesCluster::open_shell(const std::string& site,
                                                              const std::string& script,
                                                              const Patience& patience) {
  // Whether the pod is dead is left to `poll`, which can also say why.
  return open_pod_shell(api_, site, script, patience).map_error([](Error error) {
    error.kind = ErrorKind::kFailed;
    return error;
  });
}

Result<Json> KubernetesCluster::manifest_for(Demand demand) const {
  if (demand.image.empty()) demand.image = fleet_.option(kImageOption);
  if (demand.image.empty()) {
    return bad_input("a job on Kubernetes needs an image")
        .with_remedy("Give the job file an 'image', or the fleet an --image.");
  }
  return job_manifest(demand, owner_, root_in_pods(fleet_), TRY(read_pod_template(fleet_)));
}

std::optional<AttemptId> KubernetesCluster::attempt_of(const Json& job_or_pod) const {
  return attempt_named(owner_, text_at(job_or_pod, {"metadata", "labels", kAttemptLabel}));
}

/// A quota or a policy refuses the Job's controller and not us, so only an event tells of it.
void KubernetesCluster::add_refusals(std::map<AttemptId, JobStatus>& jobs,
                                     const Patience& patience) {
  if (std::ranges::none_of(jobs, [](const auto& job) { return job.second.lacks_pods(); })) return;
  const auto events = api_.get(
      api_.events() + "?" + where("reason=FailedCreate,involvedObject.kind=Job"), patience);
  if (!events) return;
  for (auto& [attempt, status] : jobs) {
    if (!status.lacks_pods()) continue;
    std::string newest;
    for (const Json& event : field(events->body, {"items"})) {
      if (field(event, {"involvedObject", "uid"}) != field(status.job, {"metadata", "uid"}))
        continue;
      if (std::string time = text_at(event, {"lastTimestamp"}); time >= newest) {
        newest = std::move(time);
        status.refusal = text_at(event, {"message"});
      }
    }
  }
}

}  // namespace tuppence::kubernetes
