#include "provider/kubernetes/job_status.h"

#include "base/base_testing.h"
#include "provider/kubernetes/document.h"

namespace tuppence::kubernetes {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::StartsWith;
using State = Grant::State;

Json yaml(const std::string& text) { return must(parse_document(text)); }

/// It got its node at the time zero. `changes` are merged into it.
Json pod_in(const std::string& state, const std::string& changes = "{}") {
  Json pod = yaml(R"(
spec: {nodeName: n}
status:
  podIPs: [ip: 198.51.100.2]
  conditions: [{type: PodScheduled, status: "True", lastTransitionTime: "1970-01-01T00:00:00Z"}]
  containerStatuses: [name: job]
)");
  pod["status"]["containerStatuses"][0]["state"] = yaml(state);
  pod.merge_patch(yaml(changes));
  return pod;
}

Json running() { return pod_in("running: {}"); }

/// Its grace period ends after a minute.
Json being_deleted(const std::string& disruption = "") {
  Json pod = pod_in("running: {}", "metadata: {deletionTimestamp: '1970-01-01T00:01:00Z'}");
  if (disruption.empty()) return pod;
  pod["status"]["conditions"].push_back(
      {{"type", "DisruptionTarget"}, {"status", "True"}, {"reason", disruption}});
  return pod;
}

Json unschedulable() {
  return yaml(R"(status: {conditions: [
    {type: PodScheduled, status: "False", reason: Unschedulable, message: Insufficient cpu}]})");
}

struct Scene {
  std::vector<Json> pods;
  Duration age{};
  std::string refusal;
  Grant before;

  /// For a Job of two pods.
  [[nodiscard]] Grant grant() const {
    JobStatus status{yaml("spec: {completions: 2}"), {}, refusal};
    for (int rank = 0; Json pod : pods) {
      pod["metadata"]["name"] = fmt::format("pod-{}", rank);
      pod["metadata"]["annotations"]["batch.kubernetes.io/job-completion-index"] = rank++;
      status.pods.insert(status.pods.begin(), read_pod_status(pod, Time(age)));
    }
    return grant_for(status, before, Time(age), 10min);
  }

  [[nodiscard]] std::string ending() const {
    const auto ended = grant().ending;
    return ended ? fmt::format("{}: {}", kOutcomeNames.of(ended->outcome), ended->reason) : "";
  }
};

TEST(Grants, RunOnlyWhenAllPodsDo) {
  const Grant starting =
      Scene{{running(), pod_in("waiting: {reason: ContainerCreating}")}, 1h}.grant();
  EXPECT_EQ(starting.state, State::kPending);
  EXPECT_EQ(starting.remark, "Kubernetes: ContainerCreating");
  const Grant whole = Scene{{running(), running()}}.grant();
  EXPECT_EQ(whole.state, State::kRunning);
  EXPECT_FALSE(whole.ending);
  EXPECT_EQ(whole.nodes.at(1).site, "pod-1");
  EXPECT_THAT(whole.nodes.at(0).addresses, testing::ElementsAre("198.51.100.2"));
}

TEST(Grants, APartOfAGroupIsGivenBackInTheEnd) {
  Scene scene{{running(), unschedulable()}, 9min};
  EXPECT_EQ(scene.grant().remark, "Kubernetes: Unschedulable: Insufficient cpu");
  scene.age = 11min;
  EXPECT_EQ(scene.grant().state, State::kOver);
  EXPECT_THAT(scene.ending(), StartsWith("preempted: only 1 of 2 pods"));
  scene.pods[0] = unschedulable();
  EXPECT_EQ(scene.grant().state, State::kPending);
}

TEST(Grants, APullIsTriedForAWhileUnlessItIsHopeless) {
  Scene scene{{pod_in("waiting: {reason: ImagePullBackOff, message: timeout}")}};
  EXPECT_EQ(scene.grant().remark, "Kubernetes: ImagePullBackOff: timeout");
  scene.age = 1min;
  EXPECT_EQ(scene.ending(), "failed: ImagePullBackOff: timeout");
  EXPECT_EQ(Scene{{pod_in("waiting: {reason: ErrImagePull, message: access denied}")}}.ending(),
            "failed: ErrImagePull: access denied");
}

TEST(Grants, TheCauseIsNotThePodThatTheJobDeletedForIt) {
  const std::map<std::string, Json> causes{
      {"preempted: Evicted (EvictionByEvictionAPI)", being_deleted("EvictionByEvictionAPI")},
      {"preempted: Preempted", being_deleted("PreemptionByScheduler")},
      {"lost: Evicted (DeletionByTaintManager)", being_deleted("DeletionByTaintManager")},
      {"preempted: its pod was deleted", being_deleted()},
      {"failed: OOMKilled", pod_in("terminated: {reason: OOMKilled, exitCode: 137}")},
      {"lost: the container ended with status 1", pod_in("terminated: {exitCode: 1}")},
      {"lost: Evicted: low on memory",
       pod_in("terminated: {}",
              "status: {phase: Failed, reason: Evicted, message: low on memory}")}};
  for (const auto& [ending, pod] : causes) {
    const Scene scene{{being_deleted(), pod}};
    EXPECT_THAT(scene.ending(), StartsWith(ending));
    EXPECT_EQ(scene.grant().state, State::kRunning);
    EXPECT_TRUE(scene.grant().has_notice);
  }
}

TEST(Grants, TheFirstPodIsReadAfterTheEvictedOneHasGone) {
  Scene scene{{being_deleted(), being_deleted("EvictionByEvictionAPI")}};
  scene.before = scene.grant();
  scene.pods.pop_back();
  EXPECT_EQ(scene.grant().state, State::kRunning);
  EXPECT_EQ(scene.grant().nodes.size(), 2U);
  scene.age = 2min;
  EXPECT_EQ(scene.grant().state, State::kOver);
  EXPECT_THAT(scene.ending(), HasSubstr("Evicted (EvictionByEvictionAPI)"));
}

TEST(Grants, AQuotaIsWaitedForOnlyIfThePodCouldFit) {
  const auto asking_for = [](const char* memory) {
    return Scene{.refusal = fmt::format("pods \"p\" is forbidden: exceeded quota: q, requested: "
                                        "cpu=1,memory={}, used: cpu=1, limited: cpu=1,memory=1Gi",
                                        memory)};
  };
  EXPECT_THAT(asking_for("1G").grant().remark, HasSubstr("exceeded quota"));
  EXPECT_THAT(asking_for("2G").ending(), StartsWith("failed: FailedCreate: "));
  EXPECT_EQ(Scene{.refusal = "failed calling webhook"}.grant().state, State::kPending);
}

}  // namespace
}  // namespace tuppence::kubernetes
