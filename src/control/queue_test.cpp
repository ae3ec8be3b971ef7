#include "control/queue.h"

#include "base/base_testing.h"
#include "job/lifecycle.h"

namespace tuppence {
namespace {

using testing::ElementsAre;

const Machine kMachine{
    4, gigabytes(16), {{"0", "T4", gigabytes(16)}, {"1", "A100", gigabytes(40)}}};

/// The first `running` jobs have started. Gives for each other its GPUs, or what it waits for.
std::vector<std::string> place(const std::vector<Resources>& needs, std::size_t running = 0) {
  std::vector<Job> jobs(needs.size());
  std::vector<const Job*> queue;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    jobs[i].spec.resources = needs[i];
    if (i < running) begin_attempt(jobs[i], "", must(share_of(kMachine, needs[i])), {});
    queue.push_back(&jobs[i]);
  }
  std::vector<std::string> results;
  for (const auto& [job, share] : place_jobs(kMachine, queue)) {
    std::string text = share ? "starts" : share.error().message;
    for (const Gpu& gpu : share.value_or(Machine{}).gpus) text += " on " + gpu.device;
    results.push_back(text);
  }
  return results;
}

TEST(Queue, NoTwoJobsShareAGpu) {
  EXPECT_THAT(place({{.gpus = 1, .gpu_memory = gigabytes(30)}, {.gpus = 1}, {.gpus = 1}}),
              ElementsAre("starts on 1", "starts on 0", "1 GPU"));
}

TEST(Queue, MemoryIsCounted) {
  EXPECT_THAT(place({{.memory = gigabytes(10)}, {.memory = gigabytes(10)}}, 1),
              ElementsAre("10 GB of memory"));
}

TEST(Queue, SmallJobsDoNotStarveALargeOne) {
  EXPECT_THAT(place({{.cpus = 1}, {.cpus = 4}, {.cpus = 1}}, 1), ElementsAre("4 CPUs", "1 CPU"));
}

TEST(Queue, AJobThatWaitsForGpusDoesNotHoldUpOneThatNeedsNone) {
  EXPECT_THAT(place({{.gpus = 1}, {.gpus = 2}, {.cpus = 1}}, 1), ElementsAre("2 GPUs", "starts"));
}

}  // namespace
}  // namespace tuppence
