// A Slurm cluster, reached from this machine or through a login node.
#pragma once

#include "provider/fleet_kind.h"

namespace tuppence {

FleetKind slurm_kind();

}  // namespace tuppence
