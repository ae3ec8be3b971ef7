// Finds out what this computer has to offer.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/machine.h"

namespace tuppence {

/// GPUs are those that nvidia-smi lists, less any that CUDA_VISIBLE_DEVICES hides from us.
Machine this_machine();

/// Reads lines of "index, uuid, name, MiB". `visible` is the value of CUDA_VISIBLE_DEVICES.
std::vector<Gpu> parse_gpu_list(std::string_view text, const std::optional<std::string>& visible);

}  // namespace tuppence
