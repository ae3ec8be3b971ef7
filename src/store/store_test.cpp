#include "store/store.h"

#include <atomic>

#include "base/base_testing.h"
#include "base/parallel.h"
#include "store/content.h"

namespace tuppence {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

/// Gives the URI of an empty store. Every kind of store is listed at the end of this file.
using MakeUri = std::string (*)(const ScratchFolder&);

class StoreContract : public testing::TestWithParam<MakeUri> {
 protected:
  ScratchFolder scratch;
  std::unique_ptr<Store> store = must(open_store(GetParam()(scratch)));
};

TEST_P(StoreContract, AMissingObjectIsNotFound) {
  EXPECT_FALSE(must(store->has("a/b")));
  EXPECT_EQ(store->get("a/b").error().kind, ErrorKind::kNotFound);
  EXPECT_THAT(must(store->list("a")), IsEmpty());
}

TEST_P(StoreContract, RangesAreExactOrFail) {
  must(store->create("a/b", "0123456789"));
  std::string buffer(4, '\0');
  must(store->read("a/b", 6, buffer, {}));
  EXPECT_EQ(buffer, "6789");
  EXPECT_FALSE(store->read("a/b", 7, buffer, {}));
}

TEST_P(StoreContract, ListsAreSortedAndStayInTheirFolder) {
  for (const char* key : {"a/z", "a/b/c", "ab/x"}) must(store->create(key, ""));
  EXPECT_THAT(must(must(open_store(store->uri()))->list("a")),
              ElementsAre(Field(&ObjectInfo::key, "a/b/c"), Field(&ObjectInfo::key, "a/z")));
}

TEST_P(StoreContract, OneOfManyRacingWritersWins) {
  std::atomic<int> winners = 0;
  std::atomic<std::size_t> winner = 0;
  parallel_for(16, 16, [&](std::size_t i) {
    if (!must(store->create("key", std::to_string(i)))) return;
    ++winners;
    winner = i;
  });
  EXPECT_EQ(winners, 1);
  EXPECT_EQ(must(store->get("key")), std::to_string(winner));
}

TEST_P(StoreContract, ContentIsCheckedAgainstItsName) {
  const Digest digest = must(put_content(*store, "abc"));
  EXPECT_EQ(digest.hex(), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  must(store->create(content_key(Digest::of("x")), "y"));
  EXPECT_THAT(error_of(get_content(*store, Digest::of("x"))), HasSubstr("is damaged"));
}

std::string folder_uri(const ScratchFolder& scratch) { return scratch / "store"; }

INSTANTIATE_TEST_SUITE_P(Folder, StoreContract, testing::Values(folder_uri));

}  // namespace
}  // namespace tuppence
