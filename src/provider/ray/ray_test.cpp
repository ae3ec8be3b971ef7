#include <gmock/gmock.h>

#include "provider/ray/ray_jobs.h"
#include "provider/ray/ray_kind.h"
#include "provider/ray/ray_shell.h"

namespace tuppence {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kOwner = "0123456789";
constexpr AttemptId kAttempt{{7}, 2};

Json summary() {
  return Json::parse(R"json({"data": {
    "summary": [
      {"gpus": [{"name": "NVIDIA GeForce RTX 4090", "memoryTotal": 24564}],
       "raylet": {"nodeId": "bb", "state": "ALIVE", "nodeManagerHostname": "worker",
                  "resourcesTotal": {"CPU": 8.0, "GPU": 4.0, "memory": 8589934592.0,
                                     "acceleratorType:G": 1.0}}},
      {"raylet": {"nodeId": "cc", "state": "DEAD", "nodeManagerHostname": "gone"}},
      {"gpus": null,
       "raylet": {"nodeId": "aa", "state": "ALIVE", "nodeManagerHostname": "head",
                  "nodeTypeName": "", "stateSnapshot": {"state": "DRAINING"},
                  "resourcesTotal": {"memory": 1000.0}}}],
    "nodeLogicalResources": {"bb": "3.0/8.0 CPU (1.0 used of 4.0 reserved in placement groups)\n1.5/4.0 GPU\n0B/8.00GiB memory (0B used of 2.00GiB reserved in placement groups)\n1.00GiB/2.00GiB object_store_memory"}
  }})json");
}

Json job(const char* state, const char* status = nullptr) {
  Json listed{{"submission_id", ray_job_name(kOwner, kAttempt)}, {"status", state}};
  if (status != nullptr) listed["metadata"]["tuppence.status"] = status;
  return listed;
}

Demand demand_for(const std::string& wanted, const std::string& model) {
  Demand demand{kAttempt};
  demand.needs.gpu_model = wanted;
  demand.share = {1.5, gigabytes(2), {{"0", model}, {"1", model}}};
  return demand;
}

TEST(RayNodes, CountWhatIsReservedAsTaken) {
  const auto nodes = parse_ray_nodes(summary());
  ASSERT_EQ(nodes.size(), 2);
  EXPECT_EQ(nodes[0].host.name, "head");
  EXPECT_EQ(nodes[0].host.machine.cpus, 0);
  EXPECT_THAT(nodes[0].host.trouble, HasSubstr("draining"));

  const Host& worker = nodes[1].host;
  ASSERT_EQ(worker.machine.gpus.size(), 4);
  EXPECT_EQ(worker.machine.gpus[3], (Gpu{"3", "NVIDIA GeForce RTX 4090", {24564ULL << 20}}));
  EXPECT_EQ(worker.taken.cpus, 6);
  EXPECT_EQ(worker.taken.gpus.size(), 2);
  EXPECT_EQ(worker.taken.memory, Bytes{2ULL << 30});
}

TEST(RayNodes, AreOpenEndedOnlyUnderAnAutoscaler) {
  const auto report = [](const char* type) {
    Json status;
    status["data"]["clusterStatus"]["autoscalerReport"]["nodeTypeMapping"]["aa"] = type;
    return status;
  };
  auto nodes = parse_ray_nodes(summary());
  EXPECT_FALSE(ray_capacity(nodes, report("node_aa")).is_open_ended);
  EXPECT_FALSE(
      ray_capacity(nodes, Json::parse(R"({"data": {"clusterStatus": null}})")).is_open_ended);
  EXPECT_TRUE(ray_capacity(nodes, report("ray.head.default")).is_open_ended);

  Json typed = summary();
  typed["data"]["summary"][2]["raylet"]["nodeTypeName"] = "headgroup";
  EXPECT_TRUE(ray_capacity(parse_ray_nodes(typed), {}).is_open_ended);
}

TEST(RayBundle, NamesAnAcceleratorOnlyIfTheJobCares) {
  const auto nodes = parse_ray_nodes(summary());
  const std::string model = "NVIDIA GeForce RTX 4090";
  EXPECT_EQ(ray_bundle(demand_for("", model), nodes),
            Json::parse(R"({"CPU": 2, "GPU": 2, "memory": 2000000000})"));
  EXPECT_TRUE(ray_bundle(demand_for("rtx4090", model), nodes).contains("accelerator_type:G"));
  EXPECT_TRUE(
      ray_bundle(demand_for("a100-80GB", "a100-80GB"), nodes).contains("accelerator_type:A100"));
}

TEST(RayJobs, AreOursByTheirNames) {
  Json others = job("RUNNING");
  others["submission_id"] = ray_job_name("abcdefabcd", {{1}, 1});
  const Json listed{job("PENDING"), others, {{"submission_id", nullptr}, {"type", "DRIVER"}}};
  const auto grants = parse_ray_jobs(kOwner, listed).value();
  ASSERT_EQ(grants.size(), 1);
  EXPECT_EQ(grants.at(kAttempt).state, Grant::State::kPending);
  EXPECT_FALSE(parse_ray_jobs(kOwner, Json::object()));
}

TEST(RayJobs, RunOnceTheDriverHasItsNodes) {
  const Grant pending =
      parse_ray_job(job("RUNNING", R"({"format": 1, "pending": "NO_RESOURCES"})"));
  EXPECT_EQ(pending.state, Grant::State::kPending);
  EXPECT_THAT(pending.remark, HasSubstr("placement group is pending (NO_RESOURCES)"));

  const Grant running = parse_ray_job(job("RUNNING", R"({"format": 1, "pending": "NO_RESOURCES",
      "nodes": [{"id": "aa", "name": "head"}, {"id": "bb", "name": "b", "address": "10.0.0.2"}]})"));
  EXPECT_EQ(running.state, Grant::State::kRunning);
  ASSERT_EQ(running.nodes.size(), 2);
  EXPECT_EQ(running.nodes[1].site, "bb/tuppence-0123456789-7-2.1");
  EXPECT_THAT(running.nodes[1].addresses, ElementsAre("10.0.0.2"));
  EXPECT_FALSE(running.ending);
}

TEST(RayJobs, EndAsTheDriverSaysOrElseAsRayDoes) {
  const char* lost = R"({"format": 1, "ending": {"outcome": "lost", "reason": "Ray lost b"}})";
  EXPECT_EQ(parse_ray_job(job("STOPPED", lost)).ending->reason, "Ray lost b");
  EXPECT_EQ(parse_ray_job(job("STOPPED")).ending->outcome, Outcome::kPreempted);

  Json failed = job("FAILED");
  failed["message"] = "Job supervisor actor died\nThe node is gone";
  EXPECT_EQ(parse_ray_job(failed).ending->outcome, Outcome::kLost);
  failed["driver_exit_code"] = 127;
  failed["message"] = "Job entrypoint command failed\nexec: python: not found\n";
  const Grant grant = parse_ray_job(failed);
  EXPECT_EQ(grant.state, Grant::State::kOver);
  EXPECT_EQ(grant.ending->outcome, Outcome::kFailed);
  EXPECT_THAT(grant.ending->reason, HasSubstr("python: not found"));
}

TEST(RayShell, FileIsALineAndThenAnyBytes) {
  const std::string content = "{\"taken\": 3, \"offset\": 5000000000, \"ending\": null}\n\n\xff";
  const auto file = parse_ray_shell_file(content).value();
  EXPECT_EQ(file.taken, 3);
  EXPECT_EQ(file.offset, 5'000'000'000);
  EXPECT_EQ(file.output, "\n\xff");
  EXPECT_FALSE(file.ending);
  EXPECT_EQ(parse_ray_shell_file("{\"taken\": 1, \"ending\": \"\"}\n")->ending, "");
  EXPECT_FALSE(parse_ray_shell_file("1" + content));
  EXPECT_FALSE(parse_ray_shell_file(""));
}

TEST(RayDashboard, SendsATokenOnlyWhereRayWould) {
  Environment environment{{"RAY_AUTH_TOKEN", "sesame\n"}};
  EXPECT_TRUE(ray_headers(environment)->empty());
  environment["RAY_AUTH_MODE"] = "token";
  EXPECT_EQ(*ray_headers(environment), (HttpHeaders{{"authorization", "Bearer sesame"}}));
  environment["RAY_JOB_HEADERS"] = R"({"Authorization": "Basic abc"})";
  EXPECT_EQ(*ray_headers(environment), (HttpHeaders{{"authorization", "Basic abc"},
                                                    {"x-ray-authorization", "Bearer sesame"}}));
  environment["RAY_JOB_HEADERS"] = R"({"Cookie": "hunter2)";
  EXPECT_THAT(ray_headers(environment).error().text(), Not(HasSubstr("hunter2")));
}

TEST(RayDashboard, RefusalsSayWhetherToTryAgain) {
  const Error broken = ray_refusal({500, {}, "Traceback:\n  File x\nValueError: no agent\n"});
  EXPECT_EQ(broken.kind, ErrorKind::kFailed);
  EXPECT_EQ(broken.message, "Ray answered with status 500: ValueError: no agent");
  EXPECT_EQ(ray_refusal({429}).kind, ErrorKind::kFailed);
  EXPECT_EQ(ray_refusal({413}).kind, ErrorKind::kBadInput);
  EXPECT_EQ(ray_refusal({500, {}, "A file is not found at: /x"}).kind, ErrorKind::kNotFound);
}

TEST(RayVersion, IsGoodOnlyIfTested) {
  EXPECT_EQ(judge_ray_version("2.54.1").level, Finding::Level::kGood);
  EXPECT_EQ(judge_ray_version("2.9.0").level, Finding::Level::kWarning);
  EXPECT_EQ(judge_ray_version("").level, Finding::Level::kBroken);
}

}  // namespace
}  // namespace tuppence
