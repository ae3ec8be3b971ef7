#include "provider/kubernetes/manifest.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "provider/kubernetes/document.h"

namespace tuppence::kubernetes {
namespace {

/// The container's first process. Its arguments are the attempt's folders, by rank. On SIGTERM it
/// gives the agent notice, and stays until the server has collected the results and removed the
/// folder. It reaps orphans while it waits, and never exits with 0: the Job must not go on without
/// it. Kubernetes would expand `$(NAME)` and `$$` here.
constexpr const char* kHoldPod = R"(shift "$JOB_COMPLETION_INDEX"
folder=$1
leave() {
  true >"$folder/notice"
  while [ -d "$folder" ]; do sleep 0.1 || sleep 1; done
  exit 143
}
trap 'leave 2>/dev/null' TERM
until [ $? = 127 ]; do sleep 86400 & wait $!; done
exit 127
)";

constexpr const char* kRootVolume = "tuppence";

/// For a notice, a checkpoint, and its way to the server.
constexpr int kGraceSeconds = 120;

/// For a Job that failed while its server was away for good.
constexpr int kKeepFailedSeconds = 7 * 24 * 3600;

/// The template's own volume of that name, or its own mount at that path, takes the place of ours.
void add_volume(Json& spec, const char* name, const std::string& path, const Json& empty_dir) {
  Json& mounts = spec["containers"][0]["volumeMounts"];
  if (!item_with(mounts, "mountPath", path).is_null()) return;
  mounts.push_back({{"name", name}, {"mountPath", path}});
  if (item_with(spec["volumes"], "name", name).is_null()) {
    spec["volumes"].push_back({{"name", name}, {"emptyDir", empty_dir}});
  }
}

void add_resources(Json& resources, const Demand& demand) {
  const auto fix = [&](const char* name, const std::string& amount) {
    resources["requests"][name] = resources["limits"][name] = amount;
  };
  const std::string cpus = fmt::format("{}m", std::llround(demand.share.cpus * 1000));
  if (demand.needs.cpus) fix("cpu", cpus);
  if (demand.needs.memory) fix("memory", std::to_string(demand.needs.memory->count));
  if (demand.needs.gpus > 0) fix(kGpuResource, std::to_string(demand.needs.gpus));
  if (field(resources, {"limits", "cpu"}).is_null()) resources["requests"].emplace("cpu", cpus);
}

void choose_gpus(Json& spec, const Demand& demand) {
  spec["tolerations"].push_back({{"key", kGpuResource}, {"operator", "Exists"}});
  if (!demand.needs.gpu_model.empty()) {
    const auto& gpus = demand.share.gpus;
    std::string model = gpus.empty() ? demand.needs.gpu_model : gpus.front().model;
    std::ranges::replace(model, ' ', '-');
    spec["nodeSelector"][kGpuModelLabel] = model;
  }
  if (!demand.needs.gpu_memory) return;
  const std::string too_little = std::to_string((demand.needs.gpu_memory->count - 1) >> 20);
  Json& terms = spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
                    ["nodeSelectorTerms"];
  if (terms.empty()) terms.push_back(Json::object());
  for (Json& term : terms) {
    term["matchExpressions"].push_back(
        {{"key", kGpuMebibytesLabel}, {"operator", "Gt"}, {"values", Json::array({too_little})}});
  }
}

void fill_pod_spec(Json& spec, const Demand& demand, const std::string& owner,
                   const std::string& root) {
  spec["restartPolicy"] = "Never";
  spec.emplace("terminationGracePeriodSeconds", kGraceSeconds);
  spec.emplace("automountServiceAccountToken", false);
  spec.emplace("enableServiceLinks", false);

  Json& container = spec["containers"][0];
  container["name"] = kContainer;
  container["image"] = demand.image;
  container["command"] = {"sh", "-c", kHoldPod, "tuppence"};
  container["args"] = Json::array();
  for (int rank = 0; rank < demand.nodes; ++rank) {
    container["args"].push_back(root + "/" + attempt_folder(owner, demand.attempt, rank));
  }
  container["terminationMessagePolicy"] = "FallbackToLogsOnError";
  add_resources(container["resources"], demand);

  add_volume(spec, kRootVolume, root, Json::object());
  if (!item_with(field(spec, {"volumes"}), "name", kRootVolume).contains("emptyDir")) {
    container["env"].push_back({{"name", "TUPPENCE_SETUP_CACHE_DIR"}, {"value", root + "/setups"}});
  }
  // A runtime's own 64 MB are too few for PyTorch's data workers and for NCCL.
  add_volume(spec, "tuppence-shm", "/dev/shm", {{"medium", "Memory"}});
  if (demand.needs.gpus > 0) choose_gpus(spec, demand);
}

}  // namespace

std::string job_name(const std::string& owner, AttemptId attempt) {
  return "tuppence-" + attempt_name(owner, attempt);
}

Result<Json> job_manifest(const Demand& demand, const std::string& owner, const std::string& root,
                          Json pod_template) {
  Json& pod = pod_template;
  try {
    fill_pod_spec(pod["spec"], demand, owner, root);
    pod["metadata"].emplace("labels", Json::object());
    pod["metadata"]["labels"].update({{"app.kubernetes.io/managed-by", "tuppence"},
                                      {kOwnerLabel, owner},
                                      {kAttemptLabel, attempt_name(owner, demand.attempt)}});
  } catch (const Json::exception& problem) {
    return bad_input("the pod template has a list, a mapping or a value out of place ({})",
                     problem.what());
  }
  const Json metadata = {{"name", job_name(owner, demand.attempt)},
                         {"labels", pod["metadata"]["labels"]},
                         {"annotations", {{"kubernetes.io/description", demand.title}}}};
  const Json spec = {{"completionMode", "Indexed"},
                     {"completions", demand.nodes},
                     {"parallelism", demand.nodes},
                     {"backoffLimit", 0},
                     {"ttlSecondsAfterFinished", kKeepFailedSeconds},
                     {"template", std::move(pod)}};
  return Json{{"apiVersion", "batch/v1"}, {"kind", "Job"}, {"metadata", metadata}, {"spec", spec}};
}

}  // namespace tuppence::kubernetes
