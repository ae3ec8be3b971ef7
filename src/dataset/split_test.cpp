#include "dataset/split.h"

#include <numeric>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/base_testing.h"
#include "dataset/dataset_uri.h"

namespace tuppence {
namespace {

RC_GTEST_PROP(Split, TheTwoPartsHaveEverySampleOnceAndInOrder, (std::uint64_t seed)) {
  const auto whole = *rc::gen::inRange<std::uint64_t>(1, 400);
  Split split{.held_out_per_million = *rc::gen::resize(100, rc::gen::inRange(1U, 999'999U)),
              .seed = seed};
  std::vector<std::uint64_t> seen;
  for (const bool is_validation : {false, true}) {
    split.is_validation = is_validation;
    const auto first = std::ssize(seen);
    for (std::uint64_t i = 0; i < split.size(whole); ++i) seen.push_back(split.pick(i, whole));
    RC_ASSERT(std::is_sorted(seen.begin() + first, seen.end()));
    RC_ASSERT(must(Split::parse(split.text())).held_out_per_million == split.held_out_per_million);
  }
  std::ranges::sort(seen);
  std::vector<std::uint64_t> all(whole);
  std::iota(all.begin(), all.end(), 0);
  RC_ASSERT(seen == all);
}

TEST(DatasetUri, HasALocationAVersionAndASplit) {
  const DatasetUri uri = must(DatasetUri::parse("s3://lab/a@b.org/data@prod#val=0.1,seed=3"));
  EXPECT_EQ(uri.location, "s3://lab/a@b.org/data");
  EXPECT_EQ(uri.version, "prod");
  EXPECT_EQ(uri.split.value().text(), "val=0.1,seed=3");
  EXPECT_EQ(must(DatasetUri::parse("/home/a@b.org/run#2")).location, "/home/a@b.org/run#2");
  EXPECT_EQ(must(DatasetUri::parse("data@home/")).location, "data@home/");
  EXPECT_FALSE(DatasetUri::parse("data#val=10"));
}

}  // namespace
}  // namespace tuppence
