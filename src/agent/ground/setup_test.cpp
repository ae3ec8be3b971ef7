#include <unistd.h>

#include "agent/ground/setup_cache.h"
#include "agent/ground/setup_inputs.h"
#include "agent/ground/shared_state.h"
#include "agent/ground/tree_changes.h"
#include "base/base_testing.h"
#include "base/folder.h"
#include "base/text.h"

namespace tuppence {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

using Files = std::map<std::string, std::string>;

SetupInputs inputs_of(const std::string& setup, const Files& files, const Environment& variables) {
  const ScratchFolder work;
  for (const auto& [path, content] : files) work.write(path, content);
  Assignment job;
  job.spec.setup = setup;
  return must(inputs_of_setup(job, work.path(), variables));
}

/// The files and variables whose change would make it run again.
std::string dependencies_of(const std::string& setup) {
  const Files files{{"train.py", "import helper"},
                    {"helper.py", "x = a * b.c + '.'"},
                    {"deps/gpu.txt", "-r ../base.txt"},
                    {"base.txt", "numpy"},
                    {"install.sh", "pip install torch==$version"},
                    {"ops/kernel.cu", ""}};
  const Environment variables{{"lr", "0.1"}, {"version", "2"}, {"list", "base.txt"}};
  const Digest key = inputs_of(setup, files, variables).key;
  std::vector<std::string> found;
  for (const auto& [path, content] : files) {
    Files changed = files;
    changed[path] += "\n";
    if (inputs_of(setup, changed, variables).key != key) found.push_back(path);
  }
  for (const auto& [name, value] : variables) {
    Environment changed = variables;
    changed[name] += "0";
    if (inputs_of(setup, files, changed).key != key) found.push_back("$" + name);
  }
  return join(found, " ");
}

TEST(SetupInputs, AreWhatTheScriptNamesAndWhatThatNames) {
  EXPECT_EQ(dependencies_of("pip install numpy"), "");
  EXPECT_EQ(dependencies_of("pip install -r deps/gpu.txt"), "base.txt deps/gpu.txt");
  EXPECT_EQ(dependencies_of("cd deps && pip install -r gpu.txt"), "base.txt deps/gpu.txt");
  EXPECT_EQ(dependencies_of("pip install -r \"${list}\""), "base.txt $list");
  EXPECT_EQ(dependencies_of(". ./install.sh"), "install.sh $version");
  EXPECT_EQ(dependencies_of("python -m train"), "helper.py train.py");
  EXPECT_EQ(dependencies_of("nvcc ops/*"), "ops/kernel.cu");
  EXPECT_EQ(dependencies_of("cat *.sh\n# not train.py"), "install.sh $version");
  for (const char* setup : {"pip install -e '.[dev]'", "make"}) {
    EXPECT_EQ(dependencies_of(setup),
              "base.txt deps/gpu.txt helper.py install.sh ops/kernel.cu train.py");
  }
}

TEST(SetupInputs, IncludeTheUsualFilesUnnamed) {
  EXPECT_NE(inputs_of("uv sync", {{"uv.lock", "1"}}, {}).key,
            inputs_of("uv sync", {{"uv.lock", "2"}}, {}).key);
}

TEST(SetupInputs, ListThePathsOutside) {
  const std::string setup = ". ~/env/bin/activate; curl https://host/x >$OUT/x 2>/dev/null";
  EXPECT_THAT(inputs_of(setup, {}, {{"HOME", "/h"}, {"OUT", "/o"}}).outside,
              ElementsAre("/h/env/bin/activate", "/o", "/o/x"));
}

class TreeChangesTest : public testing::Test {
 protected:
  TreeChangesTest() {
    for (const std::string attempt : {"10-1", "9-1"}) {
      scratch.write(attempt + "/edited", "old");
      scratch.write(attempt + "/gone/file", "old");
    }
    before = list_tree(first);
    outwait(before, scratch / "clock");
  }

  Result<> keep() {
    changes = changes_between(before, list_tree(first), first);
    return keep_changes(changes, first, copies, {"hunter2"});
  }

  ScratchFolder scratch;
  fs::path first = scratch / "10-1";
  fs::path second = scratch / "9-1";
  fs::path copies = scratch / "copies";
  FileTree before;
  TreeChanges changes;
};

TEST_F(TreeChangesTest, AreReplayedWithTheOtherAttemptsPath) {
  scratch.write("10-1/edited", "new");
  must(remove_tree(first / "gone"));
  scratch.write("10-1/bin/tool", "#!" + (first / "python").native());
  fs::permissions(first / "bin/tool", fs::perms::owner_all);
  scratch.write("10-1/lib.so", "\177ELF\0"s + (first / "lib").native());
  fs::create_symlink(first / "bin/tool", first / "link");
  must(keep());

  ASSERT_TRUE(can_replay(changes, copies, second));
  must(replay(changes, copies, second, second));
  EXPECT_EQ(must(read_file(second / "edited")), "new");
  EXPECT_FALSE(path_exists(second / "gone"));
  EXPECT_EQ(must(read_file(second / "bin/tool")), "#!" + (second / "python").native());
  EXPECT_EQ(fs::status(second / "bin/tool").permissions(), fs::perms::owner_all);
  EXPECT_EQ(must(read_file(second / "lib.so")), "\177ELF\0"s + second.native() + "//lib");
  EXPECT_EQ(fs::read_symlink(second / "link"), second / "bin/tool");
  EXPECT_FALSE(can_replay(changes, copies, scratch / "100-1"));
}

TEST_F(TreeChangesTest, AreNotReplayedOnceACopyIsLost) {
  scratch.write("10-1/made", "x");
  must(keep());
  must(remove_tree(copies / "0"));
  EXPECT_FALSE(can_replay(changes, copies, second));
}

TEST_F(TreeChangesTest, AreNotKeptWithASecretAcrossTwoReads) {
  scratch.write("10-1/token", std::string((1 << 16) - 3, 'x') + "hunter2");
  EXPECT_EQ(error_of(keep()), "token holds a secret");
}

TEST_F(TreeChangesTest, AreNotKeptWithAPathThatCannotBeChanged) {
  scratch.write("10-1/index.pickle", "\0"s + (first / "x").native());
  EXPECT_THAT(error_of(keep()), HasSubstr("index.pickle holds the path"));
}

TEST(SetupCache, MakesRoomByDroppingWhatWentUnusedLongestAndIsNotBeingRead) {
  const ScratchFolder folder;
  const Digest name;
  const auto open = [&](const char* key) {
    return must(SetupCache::open(folder.path(), Digest::of(key)));
  };
  const auto add = [&](const char* key, Bytes size) {
    ::usleep(20'000);
    return open(key).add(name, size, megabytes(30), [](const fs::path&) { return Result<>{}; });
  };
  const auto has = [&](const char* key) { return path_exists(open(key).entry(name)); };
  for (const char* key : {"read", "used", "old"}) must(add(key, megabytes(10)));
  ::usleep(20'000);
  open("used").note_use(name);
  const SetupCache reader = open("read");
  reader.lock_to_read([] {});

  must(add("new", megabytes(20)));
  EXPECT_TRUE(has("read") && has("used") && has("new"));
  EXPECT_FALSE(has("old"));
  EXPECT_THAT(error_of(add("huge", megabytes(31))), HasSubstr("the cache may take"));
}

TEST(LastSetup, IsNeitherOfTwoThatOverlapped) {
  const ScratchFolder folder;
  const LastSetup a(folder.path(), Digest::of("a"));
  const LastSetup b(folder.path(), Digest::of("b"));
  a.begin();
  b.begin();
  EXPECT_TRUE(b.end(true));
  EXPECT_FALSE(a.end(true));
  EXPECT_FALSE(a.is_this() || b.is_this());
  a.begin();
  EXPECT_TRUE(a.end(true));
  EXPECT_TRUE(a.is_this());
}

}  // namespace
}  // namespace tuppence
