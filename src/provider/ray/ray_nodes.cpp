#include "provider/ray/ray_nodes.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "provider/ray/dashboard.h"

namespace tuppence {
namespace {

constexpr std::string_view kAcceleratorKey = "acceleratorType:";

double amount(std::string_view word) {
  if (const auto number = parse_number<double>(word)) return *number;
  return static_cast<double>(parse_bytes(word).value_or(Bytes()).count);
}

/// From lines such as "1.0/4.0 CPU (1.0 used of 2.0 reserved in placement groups)". Only this text
/// is the same under both autoscalers. What is reserved counts as taken.
double taken_of(std::string_view resource, std::string_view usage) {
  for (const std::string_view line : split(usage, '\n')) {
    const auto words = split(line, ' ');
    if (words.size() < 2 || words[1] != resource) continue;
    const double used = amount(split(words[0], '/').front());
    if (words.size() < 6) return used;
    return std::max(0.0, used - amount(words[2].substr(1)) + amount(words[5]));
  }
  return 0;
}

/// Ray may have been told of more or fewer GPUs than its reporter has seen.
std::vector<Gpu> gpus_of(const Json& node, const std::string& accelerator) {
  auto model = ray_field<std::string>(node, "/gpus/0/name");
  if (model.empty()) model = accelerator.empty() ? "GPU" : accelerator;
  const Bytes memory{ray_field<std::uint64_t>(node, "/gpus/0/memoryTotal") << 20};
  std::vector<Gpu> gpus(ray_field<std::size_t>(node, "/raylet/resourcesTotal/GPU"));
  for (std::size_t index = 0; index < gpus.size(); ++index) {
    gpus[index] = {std::to_string(index), model, memory};
  }
  return gpus;
}

RayNode parse_node(const Json& node, const TextMap& usages) {
  RayNode parsed{ray_field<std::string>(node, "/raylet/nodeId")};
  parsed.has_type = !ray_field<std::string>(node, "/raylet/nodeTypeName").empty();
  auto total = ray_field<std::map<std::string, double>>(node, "/raylet/resourcesTotal");
  for (const auto& [name, count] : total) {
    // The dashboard changes the case of keys.
    if (name.starts_with(kAcceleratorKey)) {
      parsed.accelerator = to_upper(name.substr(kAcceleratorKey.size()));
    }
  }

  Host& host = parsed.host;
  host.name = ray_field<std::string>(node, "/raylet/nodeManagerHostname");
  host.machine = {total["CPU"], Bytes{static_cast<std::uint64_t>(total["memory"])},
                  gpus_of(node, parsed.accelerator)};
  const std::string usage = usages.contains(parsed.id) ? usages.at(parsed.id) : "";
  host.taken = {taken_of("CPU", usage),
                Bytes{static_cast<std::uint64_t>(taken_of("memory", usage))}, host.machine.gpus};
  const auto taken_gpus = static_cast<std::size_t>(std::ceil(taken_of("GPU", usage)));
  host.taken.gpus.resize(std::min(taken_gpus, host.machine.gpus.size()));
  if (ray_field<std::string>(node, "/raylet/stateSnapshot/state") == "DRAINING") {
    host.trouble = "Ray is draining it";
  }
  return parsed;
}

/// On a fixed cluster too, the autoscaler of version 1 reports. It then makes up a type for each
/// node.
bool names_node_types(const Json& autoscaler) {
  const auto types =
      ray_field<TextMap>(autoscaler, "/data/clusterStatus/autoscalerReport/nodeTypeMapping");
  return std::ranges::any_of(types,
                             [](const auto& entry) { return !entry.second.starts_with("node_"); });
}

}  // namespace

std::vector<RayNode> parse_ray_nodes(const Json& summary) {
  const auto usages = ray_field<TextMap>(summary, "/data/nodeLogicalResources");
  std::vector<RayNode> nodes;
  for (const Json& node : ray_field<std::vector<Json>>(summary, "/data/summary")) {
    if (ray_field<std::string>(node, "/raylet/state") != "ALIVE") continue;
    nodes.push_back(parse_node(node, usages));
  }
  std::ranges::sort(nodes, {}, [](const RayNode& node) { return node.host.name; });
  return nodes;
}

Capacity ray_capacity(const std::vector<RayNode>& nodes, const Json& autoscaler) {
  Capacity capacity;
  for (const RayNode& node : nodes) capacity.hosts.push_back(node.host);
  capacity.has_scheduler = true;
  capacity.is_open_ended =
      std::ranges::any_of(nodes, &RayNode::has_type) || names_node_types(autoscaler);
  return capacity;
}

}  // namespace tuppence
