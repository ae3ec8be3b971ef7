#include "base/host.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <unistd.h>

#include "base/process_limits.h"

namespace tuppence {
Environment current_environment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const auto equals = text.find('='); equals != std::string_view::npos) {
      environment.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return environment;
}

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

int usable_cpus() {
  const double allowed = cpus_allowed_to(0);
  return static_cast<int>(std::ceil(std::min(allowed, Cgroups().cpu_quota().value_or(allowed))));
}

Bytes usable_memory() {
  const auto bytes = static_cast<double>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  return {static_cast<std::uint64_t>(std::min(bytes, Cgroups().memory_bytes().value_or(bytes)))};
}

}  // namespace tuppence
