#include "provider/kubernetes/job_status.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "provider/kubernetes/document.h"

namespace tuppence::kubernetes {
namespace {

int size_of(const Json& job) {
  return parse_number<int>(text_at(job, {"spec", "completions"})).value_or(1);
}

Ended pod_vanished() {
  return {Outcome::kPreempted, std::nullopt, "its pod was Evicted or deleted"};
}

/// Reads "cpu=2,memory=1Gi" after `heading`, up to the next space.
std::map<std::string_view, double> amounts_after(std::string_view heading, std::string_view text) {
  std::map<std::string_view, double> amounts;
  const auto start = text.find(heading);
  if (start == std::string_view::npos) return amounts;
  for (const auto pair : split(split(text.substr(start + heading.size()), ' ').front(), ',')) {
    const auto sides = split(pair, '=');
    if (const auto amount = parse_quantity(sides.back())) amounts[sides.front()] = *amount;
  }
  return amounts;
}

/// A webhook that is down, unlike one that says no, may be back.
bool is_definite(std::string_view refusal) {
  return !is_quota_busy(refusal) && mentions(refusal, {"is forbidden", "is invalid", "denied"});
}

std::optional<Ended> ending_of(const JobStatus& status) {
  for (const bool merely_deleted : {false, true}) {
    for (const PodStatus& pod : status.pods) {
      if (pod.ending && pod.is_merely_deleted == merely_deleted) return pod.ending;
    }
  }
  if (status.job.is_null()) return Ended{Outcome::kPreempted, std::nullopt, "its Job was deleted"};
  const Json& conditions = field(status.job, {"status", "conditions"});
  for (const char* type : {"Failed", "Complete"}) {
    if (field(item_with(conditions, "type", type), {"status"}) != "True") continue;
    return pod_vanished();
  }
  if (!is_definite(status.refusal)) return std::nullopt;
  return Ended{Outcome::kFailed, std::nullopt, "FailedCreate: " + status.refusal};
}

/// A pod that has no node says more than one that is starting.
std::string remark_of(const JobStatus& status) {
  if (field(status.job, {"spec", "suspend"}) == true) return "the Job is suspended";
  if (!status.refusal.empty()) return "FailedCreate: " + status.refusal;
  std::string remark;
  for (const PodStatus& pod : status.pods) {
    if (!pod.remark.empty() && (remark.empty() || !pod.scheduled_at)) remark = pod.remark;
  }
  return remark.empty() ? "Pending" : remark;
}

/// Kubernetes places pods one by one, so two large jobs could each hold what the other lacks.
std::optional<Ended> end_of_gathering(const JobStatus& status, Time now, Duration limit) {
  int scheduled = 0;
  Time first = now;
  for (const PodStatus& pod : status.pods) {
    scheduled += pod.scheduled_at ? 1 : 0;
    first = std::min(first, pod.scheduled_at.value_or(now));
  }
  if (scheduled == 0 || scheduled >= size_of(status.job) || now - first <= limit)
    return std::nullopt;
  return Ended{Outcome::kPreempted, std::nullopt,
               fmt::format("only {} of {} pods had a node after {}, so all were given back ({})",
                           scheduled, size_of(status.job), to_string(limit), remark_of(status))};
}

/// Empty unless every rank has run.
std::vector<GrantedNode> nodes_of(const JobStatus& status) {
  if (status.job.is_null()) return {};
  std::vector<GrantedNode> nodes;
  for (int rank = 0; rank < size_of(status.job); ++rank) {
    const auto pod = std::ranges::find(status.pods, rank, &PodStatus::rank);
    if (pod == status.pods.end() || !pod->has_run || pod->node.addresses.empty()) return {};
    nodes.push_back(pod->node);
  }
  return nodes;
}

}  // namespace

bool JobStatus::lacks_pods() const {
  return !job.is_null() && std::ssize(pods) < size_of(job) && !ending_of(*this);
}

Grant grant_for(const JobStatus& status, const Grant& before, Time now, Duration gathering_time) {
  Grant grant{.nodes = before.nodes.empty() ? nodes_of(status) : before.nodes,
              .ending = before.ending ? before.ending : ending_of(status)};
  if (grant.nodes.empty()) {
    if (!grant.ending) grant.ending = end_of_gathering(status, now, gathering_time);
    grant.state = grant.ending ? Grant::State::kOver : Grant::State::kPending;
    if (!grant.ending) grant.remark = "Kubernetes: " + remark_of(status);
    return grant;
  }
  // The first pod has the journal and the results, so it is worth reading for as long as it lasts.
  const bool leader_runs = std::ranges::any_of(status.pods, [&](const PodStatus& pod) {
    return pod.is_running && pod.node.site == grant.nodes.front().site;
  });
  grant.state = leader_runs ? Grant::State::kRunning : Grant::State::kOver;
  grant.has_notice = leader_runs && grant.ending;
  if (!leader_runs && !grant.ending) {
    grant.ending = pod_vanished();
  }
  return grant;
}

bool is_quota_busy(std::string_view message) {
  if (!mentions(message, {"exceeded quota", "status unknown for quota"})) return false;
  const auto limits = amounts_after("limited: ", message);
  return std::ranges::none_of(amounts_after("requested: ", message), [&](const auto& request) {
    return limits.contains(request.first) && request.second > limits.at(request.first);
  });
}

}  // namespace tuppence::kubernetes
