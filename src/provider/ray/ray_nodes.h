// What Ray's dashboard says of its nodes.
#pragma once

#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "provider/fleet.h"

namespace tuppence {

inline constexpr const char* kRayNodesRoute = "/nodes?view=summary&nocache=1";
inline constexpr const char* kRayAutoscalerRoute = "/api/cluster_status";

struct RayNode {
  std::string id;
  Host host;
  std::string accelerator;  ///< Ray's short name for its GPUs, by which a job asks for them.
  bool has_type = false;    ///< An autoscaler of version 2 looks after it.
};

/// Those that are alive, by name.
std::vector<RayNode> parse_ray_nodes(const Json& summary);

Capacity ray_capacity(const std::vector<RayNode>& nodes, const Json& autoscaler);

}  // namespace tuppence
