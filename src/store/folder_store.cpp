#include "store/folder_store.h"

#include <algorithm>

#include <fcntl.h>

#include "base/folder.h"

namespace tuppence {

Result<bool> FolderStore::has(std::string_view key) const { return path_exists(root_ / key); }

Result<std::string> FolderStore::get(std::string_view key) const { return read_file(root_ / key); }

Result<> FolderStore::read(std::string_view key, std::uint64_t offset,
                           std::span<char> buffer) const {
  // Opening costs microseconds, and a large dataset has more shards than a process may keep open.
  return TRY(File::open(root_ / key, O_RDONLY)).read_at(offset, buffer);
}

Result<std::vector<std::string>> FolderStore::list(std::string_view folder) const {
  std::vector<std::string> keys;
  for (const fs::path& file : TRY(list_files(root_ / folder))) {
    // Hidden files are the drafts of writers at work, or a file manager's litter.
    if (!file.filename().native().starts_with('.')) keys.push_back(folder / file);
  }
  std::ranges::sort(keys);
  return keys;
}

Result<bool> FolderStore::create(std::string_view key, std::string_view content) {
  const fs::path path = root_ / key;
  if (path_exists(path)) return false;
  TRY(make_folder(path.parent_path()));
  return create_file(path, content);
}

}  // namespace tuppence
