#include "agent/shelf.h"

#include "base/folder.h"

namespace tuppence {
namespace {

constexpr std::size_t kKept = 2;
constexpr const char* kDrafts = "drafts";

}  // namespace

Result<std::optional<fs::path>> Shelf::newest() const {
  const auto whole = TRY(numbered_entries(root_));
  if (whole.empty()) return std::nullopt;
  return whole.back();
}

Result<std::optional<fs::path>> Shelf::lend_newest() { return lent_ = TRY(newest()); }

Result<fs::path> Shelf::new_draft() {
  fs::path draft = root_ / kDrafts / next_name();
  TRY(make_folder(draft));
  return draft;
}

Result<fs::path> Shelf::publish(const fs::path& draft) {
  fs::path published = root_ / next_name();
  TRY(sync_tree(draft));
  TRY(move_path(draft, published));
  TRY(sync_path(root_));

  const auto whole = TRY(numbered_entries(root_));
  for (std::size_t i = 0; i + kKept < whole.size(); ++i) {
    if (whole[i] == lent_) continue;
    // It leaves the shelf in one step, so that a half-removed one is never taken for whole.
    const fs::path leaving = root_ / kDrafts / next_name();
    ignore(move_path(whole[i], leaving).and_then([&] { return remove_tree(leaving); }));
  }
  return published;
}

Result<> Shelf::remove_drafts() const {
  const std::string next_attempt = fmt::format("{:06}", attempt_ + 1);
  for (const fs::path& draft : TRY(numbered_entries(root_ / kDrafts))) {
    if (draft.filename().native() < next_attempt) TRY(remove_tree(draft));
  }
  return {};
}

std::string Shelf::next_name() { return fmt::format("{:06}-{:09}", attempt_, ++serial_); }

}  // namespace tuppence
