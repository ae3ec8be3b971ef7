// The Slurm job of one attempt: its options and its script.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "provider/remote/cluster.h"
#include "provider/slurm/slurm_options.h"

namespace tuppence {

// What the script prints, for whoever has to say why it ended.
inline constexpr std::string_view kTimeIsNearlyUp = "tuppence: the time limit is near";
inline constexpr std::string_view kAgentNeverStarted = "tuppence: an agent has not started";
inline constexpr std::string_view kScriptIsOver = "tuppence: the batch script is over";

/// sbatch and the options that say what is asked for. `longest_job` is the partition's.
std::vector<std::string> sbatch_command(const Demand& demand, const SlurmOptions& options,
                                        std::optional<Duration> longest_job);

std::string batch_script(const Demand& demand, const SlurmOptions& options,
                         std::optional<Duration> longest_job, const std::string& owner);

}  // namespace tuppence
