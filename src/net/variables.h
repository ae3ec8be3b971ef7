// Reading settings from an Environment, which need not be this process's.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>

#include "base/host.h"
#include "base/text.h"

namespace tuppence {

/// The first of these variables that is not blank, without the spaces around it.
inline std::optional<std::string> first_variable(const Environment& environment,
                                                 std::initializer_list<std::string> names) {
  for (const std::string& name : names) {
    const auto found = environment.find(name);
    if (found == environment.end()) continue;
    if (const std::string_view value = trim(found->second); !value.empty()) {
      return std::string(value);
    }
  }
  return std::nullopt;
}

}  // namespace tuppence
