// The state of a tree of files, in enough detail to tell later what has changed in it.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include <sys/stat.h>

#include "base/file.h"

namespace tuppence {

struct FileStatus {
  unsigned mode = 0;
  std::int64_t size = 0;
  std::uint64_t inode = 0;
  std::int64_t changed_ns = 0;  ///< Its ctime, which no program can set back.

  [[nodiscard]] bool is_folder() const { return S_ISDIR(mode); }
  [[nodiscard]] bool is_link() const { return S_ISLNK(mode); }
  [[nodiscard]] bool is_executable() const { return (mode & S_IXUSR) != 0; }
  bool operator==(const FileStatus&) const = default;
};

/// By relative path. Of a folder only the mode is kept.
using FileTree = std::map<std::string, FileStatus>;

/// Follows no link, and passes over what it may not read. `left_out` holds absolute paths.
FileTree list_tree(const fs::path& root, const std::set<std::string>& left_out = {});

/// Waits until the file system's clock, which may tick only once a second, has passed all the times
/// in the tree. From then on every change shows.
void outwait(const FileTree& tree, const fs::path& scratch_file);

/// The size and time of what the path leads to, as text. Empty if there is nothing.
std::string mark_of(const fs::path& path);

/// Those below the root, as this process sees them.
std::set<std::string> mount_points();

}  // namespace tuppence
