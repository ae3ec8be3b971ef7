// The patterns of .gitignore files, as gitignore(5) defines them. They are read here, not by git,
// so that they also hold in a folder that is no repository and on a machine that has no git.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tuppence {

/// Paths are relative to one root, with no slash at either end.
class IgnoreRules {
 public:
  /// Adds the file that lies in `folder`. Later rules win, so add the outer folders first.
  void add(std::string_view folder, std::string_view text);

  /// Looks at the path alone: the caller does not enter a folder that is ignored.
  [[nodiscard]] bool ignores(std::string_view path, bool is_folder) const;

 private:
  struct Rule {
    std::string prefix;                 ///< The rule's folder, with its slash.
    std::vector<std::string> segments;  ///< A pattern for each part of the path, or "**".
    bool only_folders = false;
    bool negated = false;
  };

  std::vector<Rule> rules_;
};

}  // namespace tuppence
