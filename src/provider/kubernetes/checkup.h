// Whether a Kubernetes fleet has all that a job will need. Nothing is made on the cluster.
#pragma once

#include "provider/fleet_kind.h"

namespace tuppence::kubernetes {

Checkup examine(const Fleet& fleet, const Patron& patron);

}  // namespace tuppence::kubernetes
