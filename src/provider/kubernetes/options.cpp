#include "provider/kubernetes/options.h"

#include "provider/kubernetes/document.h"
#include "provider/kubernetes/kubeconfig.h"

namespace tuppence::kubernetes {
namespace {

/// Enough for an autoscaler to bring a node.
constexpr Duration kUsualGatheringTime = std::chrono::minutes(10);

bool is_namespace_name(std::string_view name) {
  return name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos;
}

}  // namespace

Result<> settle_options(Fleet& fleet) {
  if (fleet.all(kKubeconfigOption).empty()) {
    fleet.options[kKubeconfigOption] = TRY(default_kubeconfigs(fleet.environment));
  }
  const Kubeconfig config =
      TRY(read_kubeconfig(fleet.all(kKubeconfigOption), fleet.option(kContextOption)));
  fleet.options[kContextOption] = {config.context};
  if (fleet.option(kNamespaceOption).empty()) fleet.options[kNamespaceOption] = {config.space};
  if (!is_namespace_name(fleet.option(kNamespaceOption))) {
    return bad_input("'{}' cannot be the name of a namespace", fleet.option(kNamespaceOption))
        .with_remedy("One has only lower-case letters, digits and hyphens.");
  }
  if (!root_in_pods(fleet).starts_with('/')) {
    return bad_input("on Kubernetes, --folder must be an absolute path");
  }
  TRY(gathering_time(fleet));
  TRY(read_pod_template(fleet));
  return {};
}

std::string root_in_pods(const Fleet& fleet) {
  return fleet.folder.empty() ? "/tuppence" : fleet.folder;
}

Result<Duration> gathering_time(const Fleet& fleet) {
  const std::string text = fleet.option(kGatherOption);
  if (text.empty()) return kUsualGatheringTime;
  return at(kGatherOption, parse_duration(text));
}

Result<Json> read_pod_template(const Fleet& fleet) {
  const std::string file = fleet.option(kPodTemplateOption);
  if (file.empty()) return Json::object();
  Json pod = TRY(at(file, parse_document(TRY(read_file(file)))));
  if (pod.is_object()) {
    for (const char* key : {"apiVersion", "kind"}) pod.erase(key);
    if (pod.size() == pod.count("metadata") + pod.count("spec")) return pod;
  }
  return bad_input("{} is not a pod template", file)
      .with_remedy("Write it as a Pod, with all under the keys 'metadata' and 'spec'.");
}

}  // namespace tuppence::kubernetes
