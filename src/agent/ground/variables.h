// Looking up environment variables.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include <fnmatch.h>

#include "base/host.h"

namespace tuppence {

/// Stands in for a PATH that is not set.
inline constexpr const char* kSystemPath = "/usr/local/bin:/usr/bin:/bin";

inline std::string value_of(const Environment& variables, const std::string& name,
                            std::string_view otherwise = {}) {
  const auto found = variables.find(name);
  return found == variables.end() ? std::string(otherwise) : found->second;
}

/// The patterns are a shell's wildcards.
inline bool is_among(std::span<const char* const> patterns, const std::string& name) {
  return std::ranges::any_of(
      patterns, [&](const char* pattern) { return ::fnmatch(pattern, name.c_str(), 0) == 0; });
}

}  // namespace tuppence
