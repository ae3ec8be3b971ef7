// An attempt as a Ray job: what is submitted, and what the list of jobs then says of it. The job's
// driver, tuppence_ray/__main__.py, finds its demand in the job's metadata and puts its status
// there.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "provider/ray/ray_nodes.h"
#include "provider/remote/cluster.h"

namespace tuppence {

std::string ray_job_name(const std::string& owner, AttemptId attempt);

/// What each node reserves, in Ray's terms.
Json ray_bundle(const Demand& demand, const std::vector<RayNode>& nodes);

/// For POST /api/jobs/. `root` is the sites' root, and `driver` the name of the driver's package.
Json ray_submission(const std::string& owner, const Demand& demand, const Json& bundle,
                    const std::string& root, const std::string& driver);

/// From GET /api/jobs/NAME.
Grant parse_ray_job(const Json& job);

/// From GET /api/jobs/.
Result<std::map<AttemptId, Grant>> parse_ray_jobs(const std::string& owner, const Json& jobs);

}  // namespace tuppence
