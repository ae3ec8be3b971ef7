// How many CPUs are this rank's, when several ranks run on one node.
#pragma once

#include <optional>

#include "base/host.h"

namespace tuppence {

struct NodeCpus {
  int online = 1;
  int own = 1;                  ///< In this process's affinity mask.
  int parents = 1;              ///< In that of the process that started it.
  std::optional<double> quota;  ///< Of the cgroup, which the ranks are taken to share.
};

NodeCpus node_cpus();

/// At least 1. The ranks are counted from the variables of torchrun, Open MPI or srun. A launcher
/// may have given each a mask of its own, so what is divided is the CPUs that the launcher had.
int cpu_share(const Environment& environment, const NodeCpus& cpus);

}  // namespace tuppence
