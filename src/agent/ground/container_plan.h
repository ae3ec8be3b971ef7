// What of this machine a job's container gets to see.
#pragma once

#include "agent/ground/container_runtime.h"
#include "job/assignment.h"

namespace tuppence {

struct ContainerPlan {
  Container container;
  Assignment assignment;  ///< For the agent inside. Paths are the same there.
};

/// Makes the folders that are to be mounted. `own` are the agent's variables.
Result<ContainerPlan> plan_container(const Assignment& assignment, const AttemptFolder& folder,
                                     const std::string& image_id, const std::string& user,
                                     const Environment& own = current_environment());

}  // namespace tuppence
