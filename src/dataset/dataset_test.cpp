#include "dataset/dataset.h"

#include <set>

#include "base/base_testing.h"
#include "base/folder.h"
#include "base/parallel.h"
#include "dataset/pack.h"
#include "image/image_testing.h"
#include "store/content.h"

namespace tuppence {
namespace {

using testing::HasSubstr;

class DatasetTest : public testing::Test {
 protected:
  void add_pictures(int count) {
    for (int i = 0; i < count; ++i) {
      scratch.write(fmt::format("source/class{}/{:03}.jpg", i % 3, i), make_jpeg({16, 16}, i));
    }
  }

  Packed pack_to(const char* name, int threads = 2) {
    const ShardSizes tiny{{2'000}, {6'000}, {20'000}};
    return must(pack(scratch / "source", (scratch / name).native(),
                     {.threads = threads, .shard_sizes = tiny}));
  }

  ScratchFolder scratch;
};

TEST_F(DatasetTest, EverySampleComesBackAcrossManyShards) {
  add_pictures(90);
  const Packed packed = pack_to("packed");
  ASSERT_GT(packed.manifest.shards.size(), 5U);

  const auto dataset = must(Dataset::open(packed.uri));
  ASSERT_EQ(dataset->size(), 90U);
  for (std::uint64_t i = 0; i < dataset->size(); ++i) {
    EncodedImage image;
    must(dataset->read_image(i, image));
    EXPECT_EQ(image.bytes, must(read_file(scratch / "source" / must(dataset->key(i)))));
    EXPECT_EQ(must(dataset->label(i)), i / 30);
  }
  EXPECT_FALSE(dataset->label(90));
}

TEST_F(DatasetTest, TheVersionDependsOnContentAlone) {
  add_pictures(40);
  EXPECT_EQ(pack_to("a", 1).version.manifest, pack_to("b", 7).version.manifest);
  EXPECT_EQ(pack_to("a").version.number, 1);
}

TEST_F(DatasetTest, RemovingOneFileRewritesOnlyTheShardsNearIt) {
  add_pictures(300);
  const Packed before = pack_to("packed");
  must(remove_tree(scratch / "source/class0/003.jpg"));
  const Packed after = pack_to("packed");

  std::set<Digest> fresh;
  for (const Shard& shard : after.manifest.shards) fresh.insert(shard.image.digest);
  for (const Shard& shard : before.manifest.shards) fresh.erase(shard.image.digest);
  EXPECT_LE(fresh.size(), 2U);
  EXPECT_EQ(must(Dataset::open((scratch / "packed@v1").native()))->size(), 300U);
  EXPECT_EQ(must(Dataset::open((scratch / "packed").native()))->size(), 299U);
}

TEST_F(DatasetTest, RacingPublishersAllGetAVersion) {
  const auto store = must(open_store(scratch.path().native()));
  const auto digest = [](std::size_t i) { return Digest::of(std::to_string(i)); };
  parallel_for(12, 12, [&](std::size_t i) { must(publish_version(*store, digest(i))); });
  std::set<int> numbers;
  for (std::size_t i = 0; i < 12; ++i)
    numbers.insert(must(find_version(*store, digest(i).hex())).number);
  EXPECT_EQ(numbers.size(), 12U);
}

TEST_F(DatasetTest, AColumnCutOrChangedAtAnyByteNeverGivesAWrongValue) {
  BytesColumnWriter writer;
  for (const char* value : {"first", "", "third"}) writer.add(value);
  const std::string whole = writer.finish();
  const ColumnRef ref{Digest::of(whole), whole.size()};
  const auto store = must(open_store(scratch.path().native()));
  const auto read_all = [&](std::string_view stored) -> Result<> {
    scratch.write(content_key(ref.digest), stored);
    const auto column = TRY(BytesColumn::open(*store, ref, 3));
    std::string value;
    for (std::size_t i = 0; i < 3; ++i) TRY(column.read(i, value));
    return {};
  };

  EXPECT_TRUE(read_all(whole));
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 0x10;
    EXPECT_THAT(error_of(read_all(changed)), HasSubstr("is damaged")) << at;
    EXPECT_FALSE(read_all(whole.substr(0, at))) << at;
  }
}

TEST(Manifest, ANewerFormatIsRefused) {
  EXPECT_THAT(error_of(decode_manifest(R"({"format": 99})")), HasSubstr("Upgrade Tuppence"));
}

TEST(DatasetUri, AnAtSignInAPathIsNoVersion) {
  EXPECT_EQ(DatasetUri::parse("/home/a@b.org/data").location, "/home/a@b.org/data");
  EXPECT_EQ(DatasetUri::parse("/home/a@b.org/data@v12").version, "v12");
}

}  // namespace
}  // namespace tuppence
