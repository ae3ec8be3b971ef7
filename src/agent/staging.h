// Turns the datasets that are wanted `as: folder` into plain files, for scripts that read those.
#pragma once

#include <optional>

#include "agent/supervisor.h"

namespace tuppence {

/// Gives the attempt's ending, if a stop or a failure cuts it short.
Result<std::optional<Ended>> stage_datasets(const JobSpec& spec, const AttemptFolder& folder,
                                            const Environment& environment, Role& role);

}  // namespace tuppence
