// Slurm's generic resources, as in "gpu:a100:2(S:0-1),shard:8".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/machine.h"

namespace tuppence {

struct GpuGres {
  std::string type;  ///< Empty where the cluster gives its GPUs none.
  std::optional<int> count;
};

struct GresList {
  std::vector<GpuGres> gpus;
  std::vector<std::string> others;
};

GresList parse_gres(std::string_view text);

/// Slurm knows only the type. The memory is that in its name, else the catalog's, else zero.
Gpu gpu_of_type(std::string_view type);

/// The reverse of gpu_of_type.
std::string gres_type_of(const Gpu& gpu);

}  // namespace tuppence
