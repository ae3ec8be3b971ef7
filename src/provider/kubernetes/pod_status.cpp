#include "provider/kubernetes/pod_status.h"

#include "base/text.h"
#include "net/timestamps.h"
#include "provider/kubernetes/document.h"
#include "provider/kubernetes/manifest.h"

namespace tuppence::kubernetes {
namespace {

/// A registry or a runtime may be away for a moment. A kubelet tries three times in this long.
constexpr Duration kLongestStartTrouble = std::chrono::seconds(45);

constexpr int kNotFoundExitCode = 127;

/// "REASON: MESSAGE", of a status, a condition or a container's state.
std::string told_by(const Json& json) {
  const std::string message = text_at(json, {"message"});
  return text_at(json, {"reason"}) + (message.empty() ? "" : ": ") + std::string(trim(message));
}

Ended cannot_start(const Json& state) {
  std::string reason = told_by(state);
  if (mentions(reason, {"\"sh\": executable file not found", "`sh` not found", "sleep: not found",
                        "sleep: command not found"})) {
    reason = fmt::format("the image needs sh and sleep ({})", reason);
  }
  return {Outcome::kFailed, std::nullopt, reason};
}

std::optional<Ended> ending_of_wait(const Json& waiting, Duration waited) {
  const std::string reason = text_at(waiting, {"reason"});
  if (!mentions(reason, {"Err", "BackOff", "Invalid"})) return std::nullopt;
  const bool is_hopeless =
      mentions(told_by(waiting), {"InvalidImageName", "ErrImageNeverPull", "not found", "denied",
                                  "manifest unknown", "401 Unauthorized", "403 Forbidden"});
  if (!is_hopeless && waited < kLongestStartTrouble) return std::nullopt;
  return cannot_start(waiting);
}

bool never_started(const Json& terminated) {
  return mentions(text_at(terminated, {"reason"}), {"StartError", "ContainerCannotRun"}) ||
         field(terminated, {"exitCode"}) == kNotFoundExitCode;
}

Ended ending_of_container(const Json& terminated) {
  if (never_started(terminated)) return cannot_start(terminated);
  const std::string code = text_at(terminated, {"exitCode"});
  if (field(terminated, {"reason"}) == "OOMKilled") {
    return {Outcome::kFailed, parse_number<int>(code),
            "OOMKilled: the container ran out of memory"};
  }
  return {Outcome::kLost, std::nullopt,
          fmt::format("the container ended with status {} ({})", code, told_by(terminated))};
}

/// A kubelet's own verdict. The job may be what exhausted the node, so most count as losses, of
/// which a job is allowed only so many.
Ended ending_by_kubelet(const Json& status) {
  const bool is_blameless =
      mentions(text_at(status, {"reason"}), {"Terminated", "Shutdown", "Preempting"});
  return {is_blameless ? Outcome::kPreempted : Outcome::kLost, std::nullopt, told_by(status)};
}

Ended ending_by_disruption(const Json& condition) {
  const std::string reason = text_at(condition, {"reason"});
  return {reason.starts_with("DeletionBy") ? Outcome::kLost : Outcome::kPreempted, std::nullopt,
          fmt::format("{} ({})", reason.starts_with("Preemption") ? "Preempted" : "Evicted",
                      told_by(condition))};
}

/// Of all its containers, since one of the template's can hold up ours.
std::optional<Ended> ending_of_containers(const Json& status, Duration waited) {
  for (const char* list : {"initContainerStatuses", "containerStatuses"}) {
    for (const Json& container : field(status, {list})) {
      if (auto ending = ending_of_wait(field(container, {"state", "waiting"}), waited))
        return ending;
      const Json& terminated = field(container, {"state", "terminated"});
      if (terminated.is_null()) continue;
      if (field(container, {"name"}) == kContainer) return ending_of_container(terminated);
      if (field(status, {"phase"}) == "Failed" && field(terminated, {"exitCode"}) != 0 &&
          std::string_view(list).starts_with("init")) {
        return Ended{Outcome::kFailed, std::nullopt,
                     fmt::format("the init container {} failed ({})", text_at(container, {"name"}),
                                 told_by(terminated))};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

PodStatus read_pod_status(const Json& pod, Time now) {
  const Json& status = field(pod, {"status"});
  const Json& scheduled = item_with(field(status, {"conditions"}), "type", "PodScheduled");
  const Json& disruption = item_with(field(status, {"conditions"}), "type", "DisruptionTarget");
  const Json& state =
      field(item_with(field(status, {"containerStatuses"}), "name", kContainer), {"state"});
  const auto grace_end = parse_iso_time(text_at(pod, {"metadata", "deletionTimestamp"}));
  const bool has_failed = field(status, {"phase"}) == "Failed";

  PodStatus read;
  read.rank = parse_number<int>(text_at(pod, {"metadata", "annotations",
                                              "batch.kubernetes.io/job-completion-index"}))
                  .value_or(0);
  read.node = {text_at(pod, {"metadata", "name"}), text_at(pod, {"spec", "nodeName"})};
  for (const Json& address : field(status, {"podIPs"})) {
    read.node.addresses.push_back(text_at(address, {"ip"}));
  }
  if (field(scheduled, {"status"}) == "True") {
    read.scheduled_at = parse_iso_time(text_at(scheduled, {"lastTransitionTime"}));
  }
  // A pod on a dead node goes on saying that it runs.
  read.is_running = state.contains("running") && !has_failed && now <= grace_end.value_or(now);
  read.has_run = state.contains("running") ||
                 (state.contains("terminated") && !never_started(state["terminated"]));
  read.remark = told_by(read.scheduled_at ? field(state, {"waiting"}) : scheduled);

  if (has_failed && status.contains("reason")) {
    read.ending = ending_by_kubelet(status);
  } else if (field(disruption, {"status"}) == "True" && (grace_end || has_failed)) {
    read.ending = ending_by_disruption(disruption);
  } else if (grace_end) {
    read.ending = {Outcome::kPreempted, std::nullopt, "its pod was deleted"};
    read.is_merely_deleted = true;
  } else {
    read.ending = ending_of_containers(status, now - read.scheduled_at.value_or(now));
  }
  return read;
}

}  // namespace tuppence::kubernetes
