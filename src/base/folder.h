// Operations on folder trees, with Results in place of std::filesystem's exceptions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace tuppence {

/// These follow links, and are false if the path cannot be inspected.
bool path_exists(const fs::path& path);
bool is_folder(const fs::path& path);

/// The absolute path with no links, dots or final slash. It need not exist.
fs::path resolve_path(const fs::path& path);

/// Whether joining `path` to a folder names something inside it, going by the text alone.
bool stays_inside(const fs::path& path);

/// Whether `path` is `folder` or lies in it, going by the text alone.
bool is_within(const fs::path& path, const fs::path& folder);

/// Makes the folder and its parents, if they are missing.
Result<> make_folder(const fs::path& path);

/// In the byte order of their names.
Result<std::vector<fs::directory_entry>> list_folder(const fs::path& folder);

/// The entries whose names begin with a digit, in order. A missing folder has none.
Result<std::vector<fs::path>> numbered_entries(const fs::path& folder);

/// Every regular file under `folder`, or link to one, as sorted paths relative to it. Links to
/// folders are not followed. A missing folder has no files.
Result<std::vector<fs::path>> list_files(const fs::path& folder);

/// Removes a file or a tree, read-only folders included. A missing one is no error.
Result<> remove_tree(const fs::path& path);

/// Copies a file with its permissions and time, making the parents and replacing what is there.
Result<> copy_over(const fs::path& from, const fs::path& to);

/// Renames a file or folder, making the parents.
Result<> move_path(const fs::path& from, const fs::path& to);

/// Makes all that is under `folder` survive a power cut.
Result<> sync_tree(const fs::path& folder);

}  // namespace tuppence
