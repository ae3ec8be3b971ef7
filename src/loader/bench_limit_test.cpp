#include "loader/bench_limit.h"

#include "base/base_testing.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

BenchResult busy_decoding() {
  return {.threads = 4,
          .cpus = 4,
          .time = 1s,
          .cpu_time = 3900ms,
          .stats = {.samples = 1000,
                    .with_entry_points = 990,
                    .bytes = megabytes(100),
                    .fetch = 200ms,
                    .decode = 3800ms}};
}

TEST(BenchLimit, IsTheCpusOrTheThreadsWhileAllAreDecoding) {
  BenchResult result = busy_decoding();
  EXPECT_EQ(find_limit(result).text, "Decoding limits it, and keeps 4 CPUs busy.");
  result.cpus = 16;
  EXPECT_EQ(find_limit(result).limit, Limit::kThreads);
  result.stats.bytes = gigabytes(3);
  EXPECT_THAT(find_limit(result).text, HasSubstr("--max-side"));
  result.stats.with_entry_points = 100;
  EXPECT_THAT(find_limit(result).text, HasSubstr("entry points"));
}

TEST(BenchLimit, IsWhatTheThreadsDidInsteadWhenTheCpusWereNotUsed) {
  BenchResult result = busy_decoding();
  result.cpu_time = 2s;
  EXPECT_EQ(find_limit(result).limit, Limit::kOtherWork);
  result.stats.decode = result.stats.idle = 1900ms;
  EXPECT_EQ(find_limit(result).limit, Limit::kHandOver);
  std::swap(result.stats.idle, result.stats.fetch);
  EXPECT_THAT(find_limit(result).text, HasSubstr("Reading limits it"));
  result.is_remote = true;
  EXPECT_THAT(find_limit(result).text, HasSubstr("wait for the store 48% of the time"));
}

}  // namespace
}  // namespace tuppence
