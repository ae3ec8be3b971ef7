// `fleet add NAME --ray URL`.
#pragma once

#include <string_view>

#include "provider/fleet_kind.h"

namespace tuppence {

FleetKind ray_kind();

/// What to say of a cluster that runs this version of Ray.
Finding judge_ray_version(std::string_view version);

}  // namespace tuppence
