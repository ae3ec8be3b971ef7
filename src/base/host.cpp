#include "base/host.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <sched.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

namespace tuppence {
namespace {

/// One field of a control file of our cgroup, as a container sees it. Empty if there is no limit.
std::optional<double> cgroup_number(std::string_view file, std::size_t field = 0) {
  const std::string text = read_file(fs::path("/sys/fs/cgroup") / file).value_or("");
  const auto fields = split(trim(text), ' ');
  const auto number = field < fields.size() ? parse_number<double>(fields[field]) : std::nullopt;
  return number > 0 ? number : std::nullopt;
}

std::optional<double> cpu_quota() {
  const auto ratio = [](std::optional<double> quota, std::optional<double> period) {
    return quota && period ? std::optional(*quota / *period) : std::nullopt;
  };
  if (const auto v2 = ratio(cgroup_number("cpu.max"), cgroup_number("cpu.max", 1))) return v2;
  return ratio(cgroup_number("cpu/cpu.cfs_quota_us"), cgroup_number("cpu/cpu.cfs_period_us"));
}

}  // namespace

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
  cpu_set_t mask;
  const auto allowed = static_cast<double>(::sched_getaffinity(0, sizeof mask, &mask) == 0
                                               ? CPU_COUNT(&mask)
                                               : ::sysconf(_SC_NPROCESSORS_ONLN));
  return std::max(1, static_cast<int>(std::ceil(std::min(allowed, cpu_quota().value_or(allowed)))));
}

Bytes usable_memory() {
  auto bytes = static_cast<double>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  for (const auto* file : {"memory.max", "memory/memory.limit_in_bytes"}) {
    bytes = std::min(bytes, cgroup_number(file).value_or(bytes));
  }
  return {static_cast<std::uint64_t>(bytes)};
}

}  // namespace tuppence
