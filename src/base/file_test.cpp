#include "base/file.h"

#include <fcntl.h>

#include "base/base_testing.h"
#include "base/folder.h"
#include "base/process.h"

namespace tuppence {
namespace {

TEST(File, ALockIsSeenWithoutBeingTakenAndEndsWithItsHolder) {
  const ScratchFolder scratch;
  EXPECT_FALSE(must(is_locked(scratch / "lock")));
  {
    const File holder = must(File::open(scratch / "lock", O_WRONLY | O_CREAT));
    EXPECT_TRUE(must(holder.try_lock()));
    EXPECT_TRUE(must(is_locked(scratch / "lock")));
    EXPECT_FALSE(must(must(File::open(scratch / "lock", O_WRONLY)).try_lock()));
  }
  EXPECT_FALSE(must(is_locked(scratch / "lock")));
}

TEST(File, AWriteThatFailsLeavesNoDraft) {
  const ScratchFolder scratch;
  scratch.write("taken/file", "x");
  EXPECT_FALSE(write_file(scratch / "taken", "a folder is in the way"));
  EXPECT_EQ(must(list_folder(scratch.path())).size(), 1U);
}

TEST(Folder, DotsCannotLeadOutside) {
  for (const char* path : {"a", "a/../b", ".", "..a"}) EXPECT_TRUE(stays_inside(path)) << path;
  for (const char* path : {"", "/a", "..", "a/../../b"}) EXPECT_FALSE(stays_inside(path)) << path;
}

TEST(Process, BashGetsQuotedWordsBackExactly) {
  const std::string command = shell_command({"printf", "%s|", "it's", "$(x) *", "", "a\nb"});
  EXPECT_EQ(must(capture_output({"bash", "-c", command})), "it's|$(x) *||a\nb|");
}

}  // namespace
}  // namespace tuppence
