#include "store/disk_cache.h"

#include "base/base_testing.h"
#include "base/folder.h"
#include "base/parallel.h"

namespace tuppence {
namespace {

constexpr Bytes kObjectSize{8192};

class DiskCacheTest : public testing::Test {
 protected:
  static Digest object(std::size_t number) { return Digest::of(std::to_string(number)); }

  [[nodiscard]] CacheSettings room_for(std::uint64_t objects) const {
    return {scratch.path(), Bytes{objects * kObjectSize.count}};
  }

  static bool add(DiskCache& cache, std::size_t number) {
    return cache.write(object(number), kObjectSize, 100, "abc");
  }

  [[nodiscard]] bool has(std::size_t number) const {
    return path_exists(scratch / "v1" / object(number).hex());
  }

  void age(std::size_t number, int hours) const {
    const fs::path path = scratch / "v1" / object(number).hex();
    fs::last_write_time(path, fs::last_write_time(path) - std::chrono::hours(hours));
  }

  ScratchFolder scratch;
};

TEST_F(DiskCacheTest, AnotherProcessReadsWhatOneHasWritten) {
  DiskCache writer(room_for(1));
  ASSERT_TRUE(add(writer, 0));
  std::string buffer(3, '\0');
  EXPECT_TRUE(DiskCache(room_for(1)).read(object(0), 100, buffer));
  EXPECT_EQ(buffer, "abc");
  EXPECT_FALSE(writer.read(object(1), 100, buffer));
}

TEST_F(DiskCacheTest, ManyWritersTogetherKeepToTheLimit) {
  std::vector<Digest> dataset(40);
  for (std::size_t i = 0; i < dataset.size(); ++i) dataset[i] = object(i);
  std::atomic<int> kept = 0;
  parallel_for(dataset.size(), 8, [&](std::size_t i) {
    DiskCache cache(room_for(10));
    cache.protect(dataset);
    kept += add(cache, i) ? 1 : 0;
  });
  EXPECT_EQ(kept, 10);
}

TEST_F(DiskCacheTest, TheLeastRecentlyUsedOfOtherDatasetsMakesRoom) {
  DiskCache earlier(room_for(3));
  for (const int number : {0, 1, 2}) {
    ASSERT_TRUE(add(earlier, number));
    age(number, 10 - number);
  }
  DiskCache cache(room_for(3));
  cache.protect({object(0), object(3), object(4), object(5)});
  EXPECT_TRUE(add(cache, 3));
  EXPECT_TRUE(has(0) && !has(1) && has(2));

  age(2, -100);  // Another job is reading it.
  EXPECT_FALSE(add(cache, 4));
  EXPECT_TRUE(has(2));
}

TEST_F(DiskCacheTest, ADamagedCountIsMadeAgain) {
  DiskCache cache(room_for(2));
  cache.protect({object(0), object(1), object(2)});
  ASSERT_TRUE(add(cache, 0));
  scratch.write("v1/usage", std::string(16, '\0'));
  EXPECT_TRUE(add(cache, 1));
  EXPECT_FALSE(add(cache, 2));
}

TEST(CacheSettings, ComeFromTheVariables) {
  EXPECT_EQ(must(CacheSettings::from({{"HOME", "/h"}})).folder, "/h/.cache/tuppence/data");
  EXPECT_EQ(must(CacheSettings::from({{"HOME", "/h"}, {"TUPPENCE_CACHE_DIR", "/c"}})).folder, "/c");
  EXPECT_EQ(must(CacheSettings::from({{"HOME", "/h"}, {"TUPPENCE_CACHE_SIZE", "2GB"}})).limit,
            gigabytes(2));
  EXPECT_THAT(error_of(CacheSettings::from({{"TUPPENCE_CACHE_SIZE", "big"}})),
              testing::HasSubstr("TUPPENCE_CACHE_SIZE"));
}

}  // namespace
}  // namespace tuppence
