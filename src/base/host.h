// What this process may use of the computer that it runs on.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/units.h"

namespace tuppence {

using Environment = std::map<std::string, std::string>;

Environment current_environment();

/// Empty if the variable is unset or blank.
std::optional<std::string> environment_variable(const char* name);

/// Within the affinity mask and the cgroup's quota; at least 1.
int usable_cpus();

/// Within the cgroup's limit.
Bytes usable_memory();

}  // namespace tuppence
