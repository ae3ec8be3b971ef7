// Keeps what a setup did to a tree of files, and does it again for another attempt.
//
// Virtual environments, editable installs and builds write the path of the attempt's folder into
// their files. Such a file is given the other attempt's path, so no two jobs share anything.
#pragma once

#include <string>
#include <vector>

#include "agent/ground/file_tree.h"
#include "base/json_fwd.h"
#include "base/units.h"

namespace tuppence {

struct MadeFile {
  std::string path;
  unsigned mode = 0;
  std::int64_t size = 0;
  std::string target;  ///< Of a link.
  bool names_attempt = false;
  bool is_compiled = false;  ///< So the path in it must keep its length.
};

struct TreeChanges {
  std::string attempt_folder;  ///< With a final slash.
  std::vector<std::string> removed;
  std::vector<MadeFile> made;  ///< Parents first.

  [[nodiscard]] Bytes size() const;
};

TUPPENCE_HAS_JSON(TreeChanges);

TreeChanges changes_between(const FileTree& before, const FileTree& after,
                            const fs::path& attempt_folder);

/// Copies the files from `root` into the folder `copies`, and notes which of them name the attempt.
/// Refuses, with the reason, if one holds a secret or would not work for another attempt.
Result<> keep_changes(TreeChanges& changes, const fs::path& root, const fs::path& copies,
                      const std::vector<std::string>& secrets);

/// Whether the copies are all there still, and the attempt's path fits into them.
bool can_replay(const TreeChanges& changes, const fs::path& copies, const fs::path& attempt_folder);

Result<> replay(const TreeChanges& changes, const fs::path& copies, const fs::path& root,
                const fs::path& attempt_folder);

}  // namespace tuppence
