// The nodes that a Slurm fleet may use, as one call of sinfo describes them.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "provider/slurm/slurm_options.h"

namespace tuppence {

/// Several, if the fleet names several, as if they were one.
struct Partition {
  std::set<std::string> names;
  bool is_up = false;
  std::optional<Duration> longest_job;
  std::vector<Host> hosts;
  std::set<std::string> computers;  ///< The host names of its nodes, without their domains.
};

std::string partition_query(const SlurmOptions& options);

/// Fails if the answer has no node.
Result<Partition> parse_partition(std::string_view answer, const SlurmOptions& options);

Capacity capacity_of(const Partition& partition);

}  // namespace tuppence
