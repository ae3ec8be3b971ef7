// Finds what a script mentions, without understanding it. When in doubt it finds too much, which
// only makes a setup run once more than it had to.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "base/host.h"

namespace tuppence {

struct Mentions {
  std::set<std::string> variables;  ///< Those of the environment.
  std::set<std::string> names;      ///< Of files and folders, without their parents. "." is all.
  std::set<std::string> wildcards;  ///< For such names.
  std::set<std::string> paths;      ///< The absolute ones, with `~` and variables filled in.
};

/// In Python, a lone dot or star says nothing about files.
enum class Language : bool { kShell, kPython };

/// The values of the variables that `text` mentions are read too.
Mentions mentions_in(std::string_view text, Language language, const Environment& environment);

}  // namespace tuppence
