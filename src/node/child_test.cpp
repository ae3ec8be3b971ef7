#include "node/child.h"

#include "base/base_testing.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

Program sh(const std::string& script) { return {{"sh", "-c", script}}; }

TEST(Child, GivesItsOutputItsErrorsAndItsStatus) {
  const Finished finished = must(run_to_end(sh("cat; echo no >&2; exit 3"), "yes", {60s}));
  EXPECT_EQ(std::tie(finished.exit_code, finished.output, finished.errors),
            std::tuple(3, "yes", "no\n"));
}

TEST(Child, IsNotWaitedForPastThePatience) {
  EXPECT_THAT(error_of(run_to_end(sh("exec sleep 600"), "", {20ms})), HasSubstr("no answer"));
  EXPECT_THAT(error_of(run_to_end({{"no-such-program"}}, "", {60s})), HasSubstr("not installed"));
}

TEST(Child, ItsLastWordsAreTheErrorOfItsStream) {
  const auto stream = must(talk_to(sh("read word; echo \"not $word\" >&2")));
  must(stream->write("that\n", {60s}));
  std::array<char, 16> buffer{};
  EXPECT_THAT(error_of(stream->read_some(buffer, {60s})), HasSubstr("not that"));
}

}  // namespace
}  // namespace tuppence
