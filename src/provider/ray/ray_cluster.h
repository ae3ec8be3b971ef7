// A Ray cluster, through its Jobs API: one Ray job for each attempt.
#pragma once

#include <memory>
#include <string>

#include "provider/remote/cluster.h"

namespace tuppence {

std::unique_ptr<Cluster> ray_cluster(const Fleet& fleet, std::string owner);

}  // namespace tuppence
