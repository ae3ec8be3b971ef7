#include "provider/kubernetes/node_list.h"

#include <algorithm>
#include <map>
#include <utility>

#include "provider/kubernetes/document.h"
#include "provider/kubernetes/manifest.h"

namespace tuppence::kubernetes {
namespace {

double amount_at(const Json& document, Keys keys) {
  return std::max(0.0, parse_quantity(text_at(document, keys)).value_or(0));
}

/// Adds a list of resources, such as {"cpu": "500m"}, to a machine on this node.
void add_amounts(Machine& machine, const Json& amounts, const Json& node) {
  machine.cpus += amount_at(amounts, {"cpu"});
  machine.memory.count += static_cast<std::uint64_t>(amount_at(amounts, {"memory"}));
  const Json& labels = field(node, {"metadata", "labels"});
  const std::string model = text_at(labels, {kGpuModelLabel});
  const Bytes memory{static_cast<std::uint64_t>(amount_at(labels, {kGpuMebibytesLabel})) << 20};
  for (int left = static_cast<int>(amount_at(amounts, {kGpuResource})); left > 0; --left) {
    machine.gpus.push_back(
        {std::to_string(machine.gpus.size()), model.empty() ? "GPU" : model, memory});
  }
}

bool tolerates(const Json& toleration, const Json& taint) {
  const auto agrees = [&](const char* key) {
    return text_at(toleration, {key}) == text_at(taint, {key});
  };
  const auto covers = [&](const char* key) {
    return text_at(toleration, {key}).empty() || agrees(key);
  };
  return covers("key") && covers("effect") &&
         (field(toleration, {"operator"}) == "Exists" || agrees("value"));
}

/// The keys of the taints that keep our pods away.
std::vector<std::string> barriers_of(const Json& node, const Json& pod_template) {
  std::vector<std::string> keys;
  for (const Json& taint : field(node, {"spec", "taints"})) {
    const auto lifts_it = [&](const Json& toleration) { return tolerates(toleration, taint); };
    const Json& tolerations = field(pod_template, {"spec", "tolerations"});
    if (field(taint, {"effect"}) != "PreferNoSchedule" && field(taint, {"key"}) != kGpuResource &&
        std::ranges::none_of(tolerations, lifts_it)) {
      keys.push_back(text_at(taint, {"key"}));
    }
  }
  return keys;
}

bool is_selected(const Json& node, const Json& pod_template) {
  const auto wanted = field(pod_template, {"spec", "nodeSelector"}).items();
  return std::ranges::all_of(wanted, [&](const auto& label) {
    return field(node, {"metadata", "labels", label.key().c_str()}) == label.value();
  });
}

/// Kubernetes' own taints say how a node is doing. Others say whom it is for.
bool is_passing(const std::string& taint) { return taint.starts_with("node."); }

std::string trouble_of(const Json& node, const std::vector<std::string>& barriers) {
  const Json& ready = item_with(field(node, {"status", "conditions"}), "type", "Ready");
  if (field(ready, {"status"}) != "True") return "NotReady";
  if (field(node, {"spec", "unschedulable"}) == true) return "it is cordoned";
  return barriers.empty() ? "" : "it has the taint " + barriers.front();
}

}  // namespace

std::vector<Host> hosts_of(const Json& nodes, const Json& pods, const Json& pod_template) {
  std::multimap<std::string, const Json*> pods_by_node;
  for (const Json& pod : pods) pods_by_node.emplace(text_at(pod, {"spec", "nodeName"}), &pod);

  std::vector<Host> hosts;
  for (const Json& node : nodes) {
    const auto barriers = barriers_of(node, pod_template);
    if (!is_selected(node, pod_template) || !std::ranges::all_of(barriers, is_passing)) continue;
    Host host{.name = text_at(node, {"metadata", "name"}),
              .trouble = trouble_of(node, barriers),
              .runs_images = true};
    add_amounts(host.machine, field(node, {"status", "allocatable"}), node);
    for (auto [pod, end] = pods_by_node.equal_range(host.name); pod != end; ++pod) {
      for (const Json& container : field(*pod->second, {"spec", "containers"})) {
        add_amounts(host.taken, field(container, {"resources", "requests"}), node);
      }
    }
    hosts.push_back(std::move(host));
  }
  return hosts;
}

bool shows_autoscaler(const Json& nodes) {
  return std::ranges::any_of(nodes, [](const Json& node) {
    return mentions(
        text_at(node, {"metadata", "labels"}) + text_at(node, {"metadata", "annotations"}),
        {"karpenter.sh/", "cluster-autoscaler"});
  });
}

}  // namespace tuppence::kubernetes
