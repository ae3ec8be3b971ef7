#include "base/process_limits.h"

#include <algorithm>
#include <array>
#include <utility>

#include <sched.h>
#include <unistd.h>

#include "base/text.h"

namespace tuppence {
namespace {

/// One field of a control file. "max" and -1 mean no limit.
std::optional<double> number_in(const fs::path& file, std::size_t field = 0) {
  const std::string text = read_file(file).value_or("");
  const auto fields = split(trim(text), ' ');
  const auto number = field < fields.size() ? parse_number<double>(fields[field]) : std::nullopt;
  return number > 0 ? number : std::nullopt;
}

std::optional<double> ratio(std::optional<double> quota, std::optional<double> period) {
  return quota && period ? std::optional(*quota / *period) : std::nullopt;
}

void tighten(std::optional<double>& least, std::optional<double> limit) {
  if (limit) least = std::min(*limit, least.value_or(*limit));
}

/// A line of /proc/self/cgroup is "ID:CONTROLLERS:PATH", and the path may have colons too.
std::optional<fs::path> own_group(std::string_view memberships, std::string_view controller) {
  for (const std::string_view line : split(memberships, '\n')) {
    const auto fields = split(line, ':');
    if (fields.size() >= 3 && contains(split(fields[1], ','), controller)) {
      return line.substr(fields[0].size() + fields[1].size() + 2);
    }
  }
  return std::nullopt;
}

/// A line of /proc/self/mountinfo ends in the type, the source and the options.
bool mounts_controller(const std::vector<std::string_view>& fields, std::string_view controller) {
  if (fields.size() < 10) return false;
  const std::string_view type = fields[fields.size() - 3];
  if (controller.empty()) return type == "cgroup2";
  return type == "cgroup" && contains(split(fields.back(), ','), controller);
}

}  // namespace

int cpus_allowed_to(pid_t process) {
  std::array<cpu_set_t, 8> mask{};  // One set holds only 1,024 CPUs.
  return ::sched_getaffinity(process, sizeof mask, mask.data()) == 0
             ? CPU_COUNT_S(sizeof mask, mask.data())
             : static_cast<int>(::sysconf(_SC_NPROCESSORS_ONLN));
}

Cgroups::Cgroups(fs::path root)
    : root_(std::move(root)),
      memberships_(read_file(root_ / "proc/self/cgroup").value_or("")),
      mounts_(read_file(root_ / "proc/self/mountinfo").value_or("")) {}

std::optional<double> Cgroups::cpu_quota() const {
  std::optional<double> least;
  for (const fs::path& folder : folders_of("")) {
    tighten(least, ratio(number_in(folder / "cpu.max"), number_in(folder / "cpu.max", 1)));
  }
  for (const fs::path& folder : folders_of("cpu")) {
    tighten(least,
            ratio(number_in(folder / "cpu.cfs_quota_us"), number_in(folder / "cpu.cfs_period_us")));
  }
  return least;
}

std::optional<double> Cgroups::memory_bytes() const {
  std::optional<double> least;
  for (const fs::path& folder : folders_of("")) tighten(least, number_in(folder / "memory.max"));
  for (const fs::path& folder : folders_of("memory")) {
    tighten(least, number_in(folder / "memory.limit_in_bytes"));
  }
  return least;
}

std::vector<fs::path> Cgroups::folders_of(std::string_view controller) const {
  std::vector<fs::path> folders;
  const auto own = own_group(memberships_, controller);
  for (const std::string_view line : split(mounts_, '\n')) {
    const auto fields = split(line, ' ');
    if (!own || !mounts_controller(fields, controller)) continue;
    folders.push_back(root_ / fs::path(fields[4]).relative_path());
    // A container is often shown only a part of the tree, whose top is the fourth field.
    for (const fs::path& name : own->lexically_relative(fields[3])) {
      if (name == "." || name == "..") break;
      folders.push_back(folders.back() / name);
    }
  }
  return folders;
}

}  // namespace tuppence
