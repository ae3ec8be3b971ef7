#include "agent/checkpoint_desk.h"

#include "base/base_testing.h"
#include "base/folder.h"

namespace tuppence {
namespace {

using testing::ElementsAre;

constexpr ClientId kFirst{1};
constexpr ClientId kSecond{2};

fs::path publish_one(Shelf& shelf) { return must(shelf.publish(must(shelf.new_draft()))); }

TEST(Shelf, AnOldAttemptCannotOverwriteANewerOne) {
  const ScratchFolder scratch;
  Shelf old_attempt(scratch.path(), 9);
  Shelf new_attempt(scratch.path(), 10);
  const fs::path newer = publish_one(new_attempt);
  const fs::path draft = must(new_attempt.new_draft());
  for (int i = 0; i < 3; ++i) publish_one(old_attempt);
  must(old_attempt.remove_drafts());
  EXPECT_EQ(must(new_attempt.newest()), newer);
  EXPECT_TRUE(path_exists(draft));
}

TEST(Shelf, KeepsTheLastTwoAndTheOneThatIsLent) {
  const ScratchFolder scratch;
  Shelf shelf(scratch.path(), 1);
  const fs::path lent = publish_one(shelf);
  must(shelf.lend_newest());
  publish_one(shelf);
  const fs::path before = publish_one(shelf);
  const fs::path last = publish_one(shelf);
  EXPECT_THAT(must(numbered_entries(scratch.path())), ElementsAre(lent, before, last));
}

TEST(Shelf, DoesNotPruneOneThatIsHeld) {
  const ScratchFolder scratch;
  Shelf shelf(scratch.path(), 1);
  const fs::path first = publish_one(shelf);
  auto held = must(Shelf(scratch.path(), 1).hold_newest());
  for (int i = 0; i < 3; ++i) publish_one(shelf);
  EXPECT_TRUE(path_exists(first));
  held.reset();
  publish_one(shelf);
  EXPECT_FALSE(path_exists(first));
}

TEST(CheckpointDesk, PublishesOnlyWhenEveryRankHasFinished) {
  const ScratchFolder scratch;
  CheckpointDesk desk(Shelf(scratch.path(), 1));
  const fs::path folder = must(desk.begin(kFirst, {0, 2}));
  EXPECT_FALSE(desk.commit(kFirst));
  EXPECT_EQ(must(desk.begin(kSecond, {1, 2})), folder);
  EXPECT_FALSE(desk.finished_draft());

  EXPECT_FALSE(desk.commit(kSecond));
  EXPECT_EQ(desk.finished_draft(), folder);
  EXPECT_TRUE(desk.is_being_written());
  EXPECT_FALSE(must(desk.shelf().newest()));
  EXPECT_THAT(desk.publish({}).waiting, ElementsAre(kFirst, kSecond));
  EXPECT_TRUE(must(desk.shelf().newest()));
}

TEST(CheckpointDesk, PublishesNothingWithoutTheFilesOfEveryNode) {
  const ScratchFolder scratch;
  CheckpointDesk desk(Shelf(scratch.path(), 1));
  const fs::path folder = must(desk.begin(kFirst, {0, 1}));
  desk.commit(kFirst);
  EXPECT_EQ(error_of(desk.publish(failure("node 1 is gone")).cost), "node 1 is gone");
  EXPECT_FALSE(must(desk.shelf().newest()));
  EXPECT_FALSE(path_exists(folder));
}

TEST(CheckpointDesk, OneRankHangingUpFailsItForAll) {
  const ScratchFolder scratch;
  CheckpointDesk desk(Shelf(scratch.path(), 1));
  const fs::path folder = must(desk.begin(kFirst, {0, 2}));
  desk.hang_up(kFirst);
  must(desk.begin(kSecond, {1, 2}));
  EXPECT_FALSE(desk.commit(kSecond).value().cost);
  EXPECT_FALSE(must(desk.shelf().newest()));
  EXPECT_FALSE(path_exists(folder));
}

}  // namespace
}  // namespace tuppence
