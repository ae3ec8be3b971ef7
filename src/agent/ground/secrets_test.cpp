#include "agent/ground/secrets.h"

#include "base/base_testing.h"
#include "base/random.h"

namespace tuppence {
namespace {

using testing::ElementsAre;

TEST(SecretMask, MasksAStreamWhereverItIsCut) {
  const std::string text = "a hunter2 hunte hunhunter2 abcabcab.";
  for (std::size_t first = 0; first <= text.size(); ++first) {
    for (std::size_t second = first; second <= text.size(); ++second) {
      SecretMask mask({"hunter2", "abcab"});
      std::string shown = mask.pass(text.substr(0, first));
      shown += mask.pass(text.substr(first, second - first));
      shown += mask.pass(text.substr(second));
      ASSERT_EQ(shown, "a *** hunte hun*** ***.") << first << " " << second;
    }
  }
}

TEST(SecretMask, HoldsBackOnlyWhatMayBeginASecret) {
  SecretMask mask({"hunter2"});
  EXPECT_EQ(mask.pass("50% |###"), "50% |###");
  EXPECT_EQ(mask.pass(" hunt"), " ");
  EXPECT_EQ(mask.release_harmless(), "");
  EXPECT_EQ(mask.release_all(), "hunt");
}

TEST(SecretMask, MasksTheRestOfASecretWhoseFirstLetterWasShown) {
  SecretMask mask({"hunter2"});
  EXPECT_EQ(mask.pass("epoch"), "epoc");
  EXPECT_EQ(mask.release_harmless(), "h");
  EXPECT_EQ(mask.pass("unter2\n"), "***\n");
}

TEST(SecretMask, NeverShowsASecretHoweverTheStreamPauses) {
  Random random{1};
  SecretMask mask({"abab", "baab"});
  std::string shown;
  for (int step = 0; step < 10'000; ++step) {
    shown += random.below(3) == 0 ? mask.release_harmless()
                                  : mask.pass(std::string(1, "abc"[random.below(3)]));
  }
  EXPECT_EQ(shown.find("abab"), std::string::npos);
  EXPECT_EQ(shown.find("baab"), std::string::npos);
}

TEST(Secrets, AreTheNamedValuesAndAwsKeysAndTheirLongerLines) {
  Assignment job;
  job.spec.secrets = {"KEY", "FLAG"};
  job.inherited = {{"KEY", "{\n  second line\n}\n"},
                   {"FLAG", "1"},
                   {"AWS_SESSION_TOKEN", "session"},
                   {"AWS_REGION", "eu-north-1"}};
  EXPECT_THAT(secrets_of(job), ElementsAre("second line", "session", "{\n  second line\n}"));
}

}  // namespace
}  // namespace tuppence
