#include "agent/script_environment.h"

#include <cmath>

#include "base/text.h"

namespace tuppence {
namespace {

/// What torch.distributed needs. torchrun takes the defaults of its flags from PET_*.
Environment rendezvous(const Machine& share, Port port) {
  return {
      {"MASTER_ADDR", kLoopback},
      {"MASTER_PORT", std::to_string(port)},
      {"PET_MASTER_ADDR", kLoopback},
      {"PET_MASTER_PORT", std::to_string(port)},
      {"PET_NNODES", "1"},
      {"PET_NODE_RANK", "0"},
      {"PET_NPROC_PER_NODE", std::to_string(std::max<std::size_t>(1, share.gpus.size()))},
  };
}

Environment identity(const Assignment& assignment, const AttemptFolder& folder) {
  std::vector<std::string> devices;
  devices.reserve(assignment.share.gpus.size());
  for (const Gpu& gpu : assignment.share.gpus) devices.push_back(gpu.device);
  Environment variables{
      {"TUPPENCE_JOB_ID", to_string(assignment.attempt.job)},
      {"TUPPENCE_ATTEMPT", std::to_string(assignment.attempt.number)},
      {"TUPPENCE_NODE_RANK", "0"},
      {"TUPPENCE_NODES", "1"},
      {kAgentSocketVariable, folder.socket()},
      {"CUDA_DEVICE_ORDER", "PCI_BUS_ID"},  // The order in which nvidia-smi numbers them.
      {"CUDA_VISIBLE_DEVICES", join(devices, ",")},
  };
  for (const auto& [name, uri] : assignment.spec.data) {
    const bool is_staged = assignment.spec.staged.contains(name);
    variables[data_variable(name)] = is_staged ? (folder.data() / name).native() : uri;
  }
  if (const auto batch = assignment.spec.work.global_batch) {
    const auto ranks = std::max<std::int64_t>(1, std::ssize(devices));
    if (*batch % ranks == 0) variables["TUPPENCE_BATCH_PER_GPU"] = std::to_string(*batch / ranks);
  }
  return variables;
}

}  // namespace

Environment script_environment(const Assignment& assignment, const AttemptFolder& folder,
                               Port master_port) {
  Environment variables = rendezvous(assignment.share, master_port);
  variables["PYTHONUNBUFFERED"] = "1";  // Or the log would lag, and lose its end at a preemption.
  const JobSpec& spec = assignment.spec;
  if (spec.resources.cpus) {
    const double per_rank = *spec.resources.cpus / std::max(1, spec.resources.gpus);
    variables["OMP_NUM_THREADS"] = std::to_string(std::lround(std::ceil(per_rank)));
  }
  for (const Environment& layer :
       {assignment.inherited, spec.env, spec.params, identity(assignment, folder)}) {
    for (const auto& [name, value] : layer) variables[name] = value;
  }
  return variables;
}

}  // namespace tuppence
