#include "provider/kubernetes/kubernetes_kind.h"

#include <utility>

#include "provider/kubernetes/checkup.h"
#include "provider/kubernetes/kubernetes_cluster.h"
#include "provider/kubernetes/options.h"

namespace tuppence {

FleetKind kubernetes_kind() {
  using namespace kubernetes;
  using enum FleetOption::Takes;
  return {
      .name = "kubernetes",
      .options = {{kNothing, "--kubernetes", "A namespace of a Kubernetes cluster"},
                  {kPath, kKubeconfigOption, "In place of $KUBECONFIG or ~/.kube/config", "FILE"},
                  {kValue, kContextOption, "In place of the kubeconfig's current one", "NAME"},
                  {kValue, kNamespaceOption, "In place of the context's", "NAME"},
                  {kValue, kImageOption, "For jobs that name no image", "IMAGE"},
                  {kPath, kPodTemplateOption, "A Pod that each of ours is based on", "FILE"},
                  {kNothing, kAutoscalesOption, "The cluster adds nodes when pods need them"},
                  {kValue, kGatherOption, "How long some pods of a job wait for the rest (10m)",
                   "TIME"}},
      // For the clouds' credential plugins. None of these holds a key.
      .variables = {"KUBECONFIG", "https_proxy", "HTTPS_PROXY", "no_proxy", "NO_PROXY",
                    "AWS_PROFILE", "AWS_*REGION", "AWS_*_FILE", "AZURE_CONFIG_DIR",
                    "CLOUDSDK_CONFIG", "GOOGLE_APPLICATION_CREDENTIALS"},
      .settle = settle_options,
      .examine = examine,
      .open = [](const Fleet& fleet, const Patron& patron, Capacity last_seen) {
        return provider_for(std::make_unique<KubernetesCluster>(fleet, patron.owner), fleet, patron,
                            std::move(last_seen));
      }};
}

}  // namespace tuppence
