// Fleets of machines that have sshd, and need nothing else.
#pragma once

#include "provider/fleet_kind.h"

namespace tuppence {

FleetKind ssh_kind();

}  // namespace tuppence
