#include "provider/kubernetes/manifest.h"

#include "base/base_testing.h"
#include "provider/kubernetes/document.h"
#include "provider/kubernetes/node_list.h"

namespace tuppence::kubernetes {
namespace {

Json yaml(const std::string& text) { return must(parse_document(text)); }

Json pod_spec_for(const Demand& demand, const std::string& pod_template = "{}") {
  return must(job_manifest(demand, "abc", "/root", yaml(pod_template)))["spec"]["template"]["spec"];
}

TEST(Manifest, EachRankHasAPodThatIsNeverReplaced) {
  Json job = must(job_manifest({.attempt = {{7}, 2}, .nodes = 2}, "abc", "/root", Json::object()));
  EXPECT_EQ(job["metadata"]["name"], "tuppence-abc-7-2");
  EXPECT_EQ(job["spec"]["completionMode"], "Indexed");
  EXPECT_EQ(job["spec"]["parallelism"], 2);
  EXPECT_EQ(job["spec"]["backoffLimit"], 0);
  Json& pod = job["spec"]["template"];
  EXPECT_EQ(pod["metadata"]["labels"][kAttemptLabel], "abc-7-2");
  EXPECT_EQ(pod["spec"]["restartPolicy"], "Never");
  EXPECT_EQ(pod["spec"]["containers"][0]["args"],
            yaml("[/root/attempts/abc-7-2-0, /root/attempts/abc-7-2-1]"));
}

TEST(Manifest, OnlyWhatTheJobNamesIsLimited) {
  EXPECT_EQ(pod_spec_for({.share = {.cpus = 1}})["containers"][0]["resources"],
            yaml("{requests: {cpu: 1000m}}"));
  const Demand demand{.needs = {.gpus = 2, .cpus = 0.5, .memory = gigabytes(1)}, .share = {0.5}};
  const Json all = yaml("{cpu: 500m, memory: '1000000000', nvidia.com/gpu: '2'}");
  EXPECT_EQ(pod_spec_for(demand)["containers"][0]["resources"],
            (Json{{"requests", all}, {"limits", all}}));
}

TEST(Manifest, ANamedGpuIsAskedForByItsLabels) {
  Json spec = pod_spec_for(
      {.needs = {.gpus = 1, .gpu_model = "A100", .gpu_memory = Bytes{std::uint64_t{40} << 30}},
       .share = {.gpus = {{"0", "NVIDIA-A100-SXM4-80GB"}}}});
  EXPECT_EQ(spec["nodeSelector"], yaml("{nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}"));
  EXPECT_THAT(dump_json(spec["affinity"]),
              testing::HasSubstr(R"("nvidia.com/gpu.memory","operator":"Gt","values":["40959"])"));
  EXPECT_FALSE(pod_spec_for({.needs = {.gpus = 1}}).contains("nodeSelector"));
}

TEST(Manifest, TheTemplateAddsAndReplacesDefaults) {
  Json spec = pod_spec_for({.image = "ours", .needs = {.gpus = 1}}, R"(
spec:
  restartPolicy: Always
  terminationGracePeriodSeconds: 600
  tolerations: [{key: lab}]
  volumes: [{name: tuppence, hostPath: {path: /scratch}}]
  containers: [{image: theirs, resources: {limits: {cpu: 500m}}}]
)");
  EXPECT_EQ(spec["restartPolicy"], "Never");
  EXPECT_EQ(spec["terminationGracePeriodSeconds"], 600);
  EXPECT_EQ(spec["tolerations"].size(), 2U);
  EXPECT_EQ(spec["volumes"], yaml("[{name: tuppence, hostPath: {path: /scratch}}, "
                                  "{name: tuppence-shm, emptyDir: {medium: Memory}}]"));
  EXPECT_EQ(spec["containers"][0]["image"], "ours");
  EXPECT_FALSE(spec["containers"][0]["resources"]["requests"].contains("cpu"));
  EXPECT_THAT(error_of(job_manifest({}, "abc", "/root", yaml("spec: {containers: {name: x}}"))),
              testing::HasSubstr("out of place"));
}

TEST(NodeList, HasTheNodesThatOurPodsMayUse) {
  const Json nodes = yaml(R"(
- metadata: {name: gpu, labels: {nvidia.com/gpu.product: Tesla-T4, nvidia.com/gpu.memory: "1024"}}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status:
    allocatable: {cpu: 3500m, memory: 2Ki, nvidia.com/gpu: "2"}
    conditions: [{type: Ready, status: "True"}]
- metadata: {name: down}
  spec: {taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute}]}
- metadata: {name: reserved, labels: {team: vision}}
  spec: {taints: [{key: team, value: vision, effect: NoSchedule}]}
)");
  const Json pods = yaml(
      "[spec: {nodeName: gpu, containers: [resources: {requests: {cpu: 1, nvidia.com/gpu: 1}}]}]");
  const auto hosts = hosts_of(nodes, pods, Json::object());
  ASSERT_EQ(hosts.size(), 2U);
  const Machine free = without(hosts[0].machine, hosts[0].taken);
  EXPECT_EQ(free.cpus, 2.5);
  EXPECT_EQ(free.memory, Bytes{2048});
  EXPECT_THAT(free.gpus, testing::ElementsAre(Gpu{"1", "Tesla-T4", {1 << 30}}));
  EXPECT_EQ(hosts[0].trouble, "");
  EXPECT_EQ(hosts[1].trouble, "NotReady");

  const auto chosen = hosts_of(
      nodes, pods,
      yaml("spec: {nodeSelector: {team: vision}, tolerations: [{key: team, value: vision}]}"));
  ASSERT_EQ(chosen.size(), 1U);
  EXPECT_EQ(chosen[0].name, "reserved");
  EXPECT_FALSE(shows_autoscaler(nodes));
  EXPECT_TRUE(shows_autoscaler(yaml("[metadata: {labels: {karpenter.sh/nodepool: a}}]")));
}

}  // namespace
}  // namespace tuppence::kubernetes
