// Tries all that a job on Slurm would need, without submitting one.
#pragma once

#include "provider/fleet_kind.h"

namespace tuppence {

Checkup examine_slurm(const Fleet& fleet, const Patron& patron);

}  // namespace tuppence
