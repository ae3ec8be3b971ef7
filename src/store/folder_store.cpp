#include "store/folder_store.h"

#include <algorithm>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/folder.h"
#include "base/random.h"

namespace tuppence {
namespace {

constexpr const char* kDraftPrefix = ".draft-";  // As base/file.cpp names them.

bool is_draft(const fs::path& file) { return file.filename().native().starts_with(kDraftPrefix); }

}  // namespace

Result<std::optional<ObjectInfo>> FolderStore::find(std::string_view key) const {
  const fs::path path = root_ / key;
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 && errno != ENOENT && errno != ENOTDIR) {
    return os_error("inspect", path.native());
  }
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  const auto modified = std::chrono::seconds(status.st_mtim.tv_sec) +
                        floor<Duration>(std::chrono::nanoseconds(status.st_mtim.tv_nsec));
  return ObjectInfo{std::string(key), {static_cast<std::uint64_t>(status.st_size)}, Time(modified)};
}

Result<std::string> FolderStore::get(std::string_view key) const { return read_file(root_ / key); }

Result<> FolderStore::read(std::string_view key, std::uint64_t offset, std::span<char> buffer,
                           const std::stop_token& /*stop*/) const {
  // Opening costs microseconds, and a large dataset has more shards than a process may keep open.
  return TRY(File::open(root_ / key, O_RDONLY)).read_at(offset, buffer);
}

Result<std::vector<ObjectInfo>> FolderStore::list(std::string_view folder) const {
  std::vector<ObjectInfo> objects;
  for (const fs::path& file : TRY(list_files(root_ / folder))) {
    if (is_draft(file)) continue;
    if (auto object = TRY(find((folder / file).native()))) objects.push_back(*std::move(object));
  }
  std::ranges::sort(objects, {}, &ObjectInfo::key);
  return objects;
}

Result<bool> FolderStore::create(std::string_view key, std::string_view content) {
  const fs::path path = root_ / key;
  if (path_exists(path)) return false;
  TRY(make_folder(path.parent_path()));
  return create_file(path, content);
}

Result<> FolderStore::put(std::string_view key, std::string_view content) {
  const fs::path path = root_ / key;
  TRY(make_folder(path.parent_path()));
  return write_file(path, content);
}

Result<> FolderStore::put_file(std::string_view key, const fs::path& file) {
  const fs::path path = root_ / key;
  const fs::path draft = path.parent_path() / (kDraftPrefix + random_hex(16));
  auto stored = [&]() -> Result<> {
    TRY(copy_over(file, draft));
    TRY(sync_path(draft));
    TRY(move_path(draft, path));
    return sync_path(path.parent_path());
  }();
  if (!stored) ignore(remove_tree(draft));
  return stored;
}

Result<> FolderStore::remove(std::string_view key) {
  const fs::path path = root_ / key;
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) return os_error("remove", path.native());
  return {};
}

Result<> FolderStore::remove_drafts(std::string_view folder) {
  for (const fs::path& file : TRY(list_files(root_ / folder))) {
    if (is_draft(file)) TRY(remove_tree(root_ / folder / file));
  }
  return {};
}

}  // namespace tuppence
