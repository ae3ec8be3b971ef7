#include "job/snapshot.h"

#include <set>

#include "base/base_testing.h"
#include "base/folder.h"
#include "base/process.h"
#include "base/random.h"
#include "base/text.h"
#include "job/take_snapshot.h"
#include "store/content.h"

namespace tuppence {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::set<std::string> files_taken(const fs::path& folder) {
  const Snapshot snapshot = must(take_snapshot(folder, {}, {})).snapshot;
  std::set<std::string> paths;
  for (const SnapshotFile& file : snapshot.files) paths.insert(file.path);
  return paths;
}

std::set<std::string> files_that_git_keeps(const fs::path& folder) {
  const std::string listed = must(capture_output(
      {"git", "-C", folder, "ls-files", "-z", "--others", "--exclude-per-directory=.gitignore"}));
  const auto paths = split(listed, '\0');
  return {paths.begin(), paths.end() - 1};
}

std::string random_rules(Random& random) {
  constexpr std::array kParts{"a", "b", "*", "**", "*.o", "x.o", "[ab]", "?", "y", "\\#z", "x.*"};
  std::string rules = "# comment\n";
  for (int line = random.below(4); line >= 0; --line) {
    if (random.below(3) == 0) rules += "!";
    if (random.below(4) == 0) rules += "/";
    for (int part = random.below(3); part >= 0; --part) {
      rules += kParts[random.below(kParts.size())];
      if (part > 0 || random.below(4) == 0) rules += "/";
    }
    rules += std::array{"\n", "\r\n", "  \n"}[random.below(3)];
  }
  return rules;
}

TEST(Snapshot, IgnoresWhatGitIgnores) {
  const ScratchFolder scratch;
  must(capture_output({"git", "init", scratch.path()}));
  for (const std::string folder : {"", "a/", "b/", "a/a/", "a/b/", "a/b/a/"}) {
    for (const char* name : {"x.o", "y", "#z"}) scratch.write(folder + name, "");
  }
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random{seed};
    const std::string outer = random_rules(random);
    const std::string inner = random_rules(random);
    scratch.write(".gitignore", outer);
    scratch.write("a/.gitignore", inner);
    ASSERT_EQ(files_taken(scratch.path()), files_that_git_keeps(scratch.path())) << outer << inner;
  }
}

TEST(Snapshot, TheRulesAboveCountUnlessTheyIgnoreTheFolderItself) {
  const ScratchFolder scratch;
  scratch.write(".git/HEAD", "");
  scratch.write(".gitignore", "*.log\nscratch/\n");
  for (const char* path : {"job/a.py", "job/a.log", "job/env/pyvenv.cfg", "scratch/b.log"})
    scratch.write(path, "");
  EXPECT_THAT(files_taken(scratch / "job"), ElementsAre("a.py"));
  EXPECT_THAT(files_taken(scratch / "scratch"), ElementsAre("b.log"));
}

TEST(Snapshot, TooManyFilesAreRefusedAndTheCulpritNamed) {
  const ScratchFolder scratch;
  for (const char* path : {"a.py", "pictures/1", "pictures/2", "pictures/3"})
    scratch.write(path, "");
  EXPECT_THAT(error_of(take_snapshot(scratch.path(), {}, {.files = 3})),
              HasSubstr("Most of it is in pictures"));
}

TEST(Snapshot, RestoringWritesNothingOutsideTheFolder) {
  const ScratchFolder scratch;
  const auto store = must(open_store((scratch / "store").native()));
  const Digest content = must(put_content(*store, "x"));
  int number = 0;
  for (const Snapshot& snapshot : {Snapshot{.files = {{"../escaped", content}}},
                                   Snapshot{.links = {{"up", ".."}, {"up/escaped", "x"}}}}) {
    const Digest digest = must(put_content(*store, encode_snapshot(snapshot)));
    EXPECT_THAT(error_of(restore_snapshot(*store, digest, scratch / std::to_string(++number))),
                HasSubstr("leads out"));
  }
}

}  // namespace
}  // namespace tuppence
