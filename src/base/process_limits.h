// The limits that the kernel sets on a process: its affinity mask and its control groups.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

#include "base/file.h"

namespace tuppence {

/// 0 is this process. If the mask cannot be read, all the CPUs that are online.
int cpus_allowed_to(pid_t process);

/// This process's control groups, of either version. Any group above its own may set a limit too,
/// as under systemd, Slurm and Kubernetes, and the least counts.
class Cgroups {
 public:
  /// `root` has /proc and the groups' mount points.
  explicit Cgroups(fs::path root = "/");

  /// Absent if there is no limit.
  [[nodiscard]] std::optional<double> cpu_quota() const;
  [[nodiscard]] std::optional<double> memory_bytes() const;

 private:
  /// From the highest that can be seen, down to its own. Version 2 has the empty controller.
  [[nodiscard]] std::vector<fs::path> folders_of(std::string_view controller) const;

  fs::path root_;
  std::string memberships_;
  std::string mounts_;
};

}  // namespace tuppence
