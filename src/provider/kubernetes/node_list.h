// From a cluster's nodes to hosts.
#pragma once

#include "base/json.h"
#include "provider/fleet.h"

namespace tuppence::kubernetes {

/// Those of `nodes` that the pod template's nodeSelector and tolerations admit, with what `pods`
/// take of them.
std::vector<Host> hosts_of(const Json& nodes, const Json& pods, const Json& pod_template);

/// Whether a node bears the mark of Karpenter or of the Cluster Autoscaler.
bool shows_autoscaler(const Json& nodes);

}  // namespace tuppence::kubernetes
