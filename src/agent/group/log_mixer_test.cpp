#include "agent/group/log_mixer.h"

#include "base/base_testing.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

constexpr Instant kStart{};

TEST(LogMixer, LinesStayWholeHoweverTheyArrive) {
  LogMixer mixer;
  EXPECT_EQ(mixer.add(0, "ze", kStart), "");
  EXPECT_EQ(mixer.add(1, "a\n\nb\r\nc", kStart), "[node 1] a\n[node 1] \n[node 1] b\r\n");
  EXPECT_EQ(mixer.add(0, "ro\n", kStart), "zero\n");
  EXPECT_EQ(mixer.add(1, "d\n", kStart), "[node 1] cd\n");
  EXPECT_EQ(mixer.take_all(), "");
}

TEST(LogMixer, AProgressBarIsShownSoonAndKeepsItsPrefix) {
  LogMixer mixer;
  mixer.add(2, "\r10%", kStart);
  mixer.add(2, "\r20%", kStart + 400ms);
  EXPECT_EQ(mixer.take_overdue(kStart + 400ms), "");
  EXPECT_EQ(mixer.take_overdue(kStart + 500ms), "\r[node 2] 10%\r[node 2] 20%");
  EXPECT_EQ(mixer.add(2, " done\n", kStart + 1s), " done\n");
}

TEST(LogMixer, AnOpenLineIsEndedForAnotherNodeAndNotEndedTwice) {
  LogMixer mixer;
  mixer.add(0, "first", kStart);
  mixer.add(1, "second", kStart);
  EXPECT_EQ(mixer.take_overdue(kStart + 4s), "first");
  EXPECT_EQ(mixer.take_overdue(kStart + 5s), "\n[node 1] second");
  EXPECT_EQ(mixer.add(0, "\n", kStart + 5s), "");
  mixer.line_was_ended();
  EXPECT_EQ(mixer.add(1, " half\n", kStart + 5s), "[node 1]  half\n");
}

TEST(LogMixer, AnEndlessLineIsNotKeptInMemory) {
  const std::string line(100'000, 'x');
  EXPECT_EQ(LogMixer().add(1, line, kStart), "[node 1] " + line);
}

}  // namespace
}  // namespace tuppence
