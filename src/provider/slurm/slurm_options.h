// What `fleet add --slurm` was told.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "provider/fleet.h"
#include "provider/slurm/gres.h"

namespace tuppence {

struct SlurmOptions {
  std::string partition;  ///< Empty for the default. Several have commas between them.
  std::string account;
  std::string qos;
  GpuGres gpus;  ///< Its count is for jobs that ask for no GPU.
  std::vector<std::string> other_gres;
  std::optional<Duration> time_limit;
  std::vector<std::string> for_sbatch;

  static Result<SlurmOptions> of(const Fleet& fleet);
};

}  // namespace tuppence
