#include "agent/script_environment.h"

#include "agent/ground/container_plan.h"
#include "agent/ground/python_package.h"
#include "base/base_testing.h"
#include "base/text.h"

namespace tuppence {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Key;
using testing::Not;
using testing::Pair;

Assignment job_on(Ground ground) {
  return {
      .share = {.gpus = {{"2"}, {"5"}}}, .membership = {.rank = 1, .nodes = 4}, .ground = ground};
}

Environment environment_of(const Assignment& job, const Environment& own) {
  return script_environment(job, {"/attempt"}, {"10.0.0.1", 29500, "eth1"}, own);
}

TEST(ScriptEnvironment, TellsANodeItsPlace) {
  Assignment job = job_on(Ground::kHost);
  job.spec.work.global_batch = 64;
  const Environment variables =
      environment_of(job, {{"SITE", "x"}, {"RANK", "3"}, {"SLURM_PROCID", "3"}});
  EXPECT_THAT(variables, IsSupersetOf(Environment{{"PET_MASTER_ADDR", "10.0.0.1"},
                                                  {"PET_NNODES", "4"},
                                                  {"PET_NODE_RANK", "1"},
                                                  {"PET_NPROC_PER_NODE", "2"},
                                                  {"GLOO_SOCKET_IFNAME", "eth1"},
                                                  {"TUPPENCE_BATCH_PER_GPU", "8"},
                                                  {"SITE", "x"}}));
  EXPECT_FALSE(variables.contains("RANK") || variables.contains("SLURM_PROCID"));
}

TEST(ScriptEnvironment, LeavesTheChoiceOfGpusToAScheduler) {
  constexpr const char* kVisible = "CUDA_VISIBLE_DEVICES";
  EXPECT_EQ(environment_of(job_on(Ground::kHost), {{kVisible, "0,1"}})[kVisible], "2,5");
  EXPECT_EQ(environment_of(job_on(Ground::kAllotted), {{kVisible, "0,1"}})[kVisible], "0,1");
  EXPECT_THAT(environment_of(job_on(Ground::kContainer), {}), Not(Contains(Key(kVisible))));
}

TEST(ScriptEnvironment, ActivatesAnEnvironmentOnlyWhereItIs) {
  const ScratchFolder venv;
  Assignment job = job_on(Ground::kHost);
  job.inherited["VIRTUAL_ENV"] = venv.path();
  const Environment own{{"PATH", "/bin"}};
  EXPECT_EQ(ground_environment(job, own), own);

  venv.write("bin/python", "");
  fs::permissions(venv / "bin/python", fs::perms::owner_all);
  EXPECT_EQ(ground_environment(job, own)["PATH"], (venv / "bin:/bin").native());
  job.spec.image = "python";
  EXPECT_EQ(ground_environment(job, own), own);
}

TEST(ScriptEnvironment, PutsOurPackageFirstExceptAtHome) {
  const Environment own{{kPackageVariable, "/ours"}};
  for (const auto& [ground, path] :
       {std::pair{Ground::kHost, "/ours:src"}, {Ground::kSubmitter, "src:/ours/fallback"}}) {
    Assignment job = job_on(ground);
    job.spec.env["PYTHONPATH"] = "src";
    EXPECT_EQ(environment_of(job, own)["PYTHONPATH"], path);
  }
}

TEST(ContainerPlan, PassesTheGpusAndKeepsVariablesOffTheCommandLine) {
  const ScratchFolder node;
  Assignment job = job_on(Ground::kSubmitter);
  job.node_folder = node.path();
  job.spec.secrets = {"TOKEN"};
  job.inherited = {{"TOKEN", "hunter2"}, {"PATH", "/home/bin"}, {"HOME", node.path()}};
  const auto plan = must(plan_container(job, {node / "attempt"}, "abc", "7:7", {}));
  EXPECT_THAT(plan.assignment.inherited, Contains(Pair("TOKEN", "hunter2")));
  EXPECT_THAT(plan.assignment.inherited, Not(Contains(Key("PATH"))));

  const ContainerRuntime docker{.kind = ContainerRuntime::Kind::kDocker, .user = "7:7"};
  EXPECT_THAT(docker.run_arguments(plan.container),
              IsSupersetOf({R"(--gpus="device=2,5")", "--user=7:7"}));
  const std::string podman = join(ContainerRuntime{}.run_arguments(plan.container), " ");
  EXPECT_THAT(podman, HasSubstr("--device=nvidia.com/gpu=2 --device=nvidia.com/gpu=5"));
  EXPECT_THAT(podman, Not(HasSubstr("hunter2")));
}

}  // namespace
}  // namespace tuppence
