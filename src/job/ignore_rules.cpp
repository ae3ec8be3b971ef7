#include "job/ignore_rules.h"

#include <span>

#include <fnmatch.h>

#include "base/text.h"

namespace tuppence {
namespace {

constexpr std::string_view kAnyFolders = "**";

bool matches(std::span<const std::string> patterns, std::span<const std::string_view> names) {
  if (patterns.empty() || names.empty()) return patterns.empty() && names.empty();
  if (patterns.front() == kAnyFolders) {
    return patterns.size() == 1 || matches(patterns.subspan(1), names) ||
           matches(patterns, names.subspan(1));
  }
  return ::fnmatch(patterns.front().c_str(), std::string(names.front()).c_str(), 0) == 0 &&
         matches(patterns.subspan(1), names.subspan(1));
}

std::string_view without_trailing_spaces(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  while (line.ends_with(' ') && !line.ends_with("\\ ")) line.remove_suffix(1);
  return line;
}

}  // namespace

void IgnoreRules::add(std::string_view folder, std::string_view text) {
  for (const std::string_view written : split(text, '\n')) {
    std::string_view line = without_trailing_spaces(written);
    if (line.empty() || line.starts_with('#')) continue;

    Rule rule{.prefix = folder.empty() ? "" : std::string(folder) + "/",
              .only_folders = line.ends_with('/'),
              .negated = line.starts_with('!')};
    if (rule.only_folders) line.remove_suffix(1);
    if (rule.negated) line.remove_prefix(1);
    if (!contains(line, '/')) rule.segments.emplace_back(kAnyFolders);
    if (line.starts_with('/')) line.remove_prefix(1);
    for (const std::string_view segment : split(line, '/')) rule.segments.emplace_back(segment);
    rules_.push_back(std::move(rule));
  }
}

bool IgnoreRules::ignores(std::string_view path, bool is_folder) const {
  bool ignored = false;
  for (const Rule& rule : rules_) {
    const bool could_change_it = rule.negated == ignored && (is_folder || !rule.only_folders);
    if (could_change_it && path.starts_with(rule.prefix) &&
        matches(rule.segments, split(path.substr(rule.prefix.size()), '/'))) {
      ignored = !rule.negated;
    }
  }
  return ignored;
}

}  // namespace tuppence
