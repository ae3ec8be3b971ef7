// Fleets that are a namespace of a Kubernetes cluster. See docs/kubernetes.md.
#pragma once

#include "provider/fleet_kind.h"

namespace tuppence {

FleetKind kubernetes_kind();

}  // namespace tuppence
